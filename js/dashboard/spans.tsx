import type { TimeAxis } from "./axis.js";
import { Paged } from "./parts.js";
import type { Span } from "./plots/timeline.js";

/** A task or an item. One that is left out of the forecast has no times. */
export type Row = Pick<Span, "name"> & Partial<Span> & { about?: string };

/** A timeline's times, as a table. */
export function SpanTable({ noun, rows, axis }: { noun: string; rows: Row[]; axis: TimeAxis }) {
  const time = (seconds?: number) => (seconds === undefined ? "no ETA" : axis.label(seconds));
  return (
    <Paged name={noun} items={[...rows.entries()]} size={10}>
      {(shown) => (
        <table>
          <thead>
            <tr>
              <th scope="col">{noun}</th>
              <th scope="col">Starts</th>
              <th scope="col">Ends</th>
            </tr>
          </thead>
          <tbody>
            {shown.map(([position, row]) => (
              <tr key={position}>
                <th scope="row">
                  {row.name} {row.deciding && <span className="tag accent">deciding</span>}
                  <small>{row.about}</small>
                </th>
                <td>{row.running ? "running" : time(row.start_seconds)}</td>
                <td>{time(row.end_seconds)}</td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
    </Paged>
  );
}
