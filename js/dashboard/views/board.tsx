import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useMemo, useState } from "react";
import { formatCount } from "../../src/pure/format.js";
import type { BoardReply, BoardTask, WaitingTask } from "../../src/types.js";
import { clockAxis, type TimeAxis } from "../axis.js";
import { count, matches, shorten } from "../format.js";
import { Empty, Field, Heading, Legend, Notes, Paged, Reply } from "../parts.js";
import { Chart } from "../plots/chart.js";
import { drawTimeline, type Span, type Timeline } from "../plots/timeline.js";
import { useForm } from "../route.js";
import { useEngine } from "../server.js";
import { type Row, SpanTable } from "../spans.js";

const LABELS = { board: "Board", deadline: "Deadline" };
const MOST_LINKS_NAMED = 4;

interface Forecast {
  board: BoardReply;
  axis: TimeAxis;
}

export function Board() {
  const engine = useEngine();
  const form = useForm("board", Object.keys(LABELS));
  const query = useQuery({
    queryKey: ["board", form.settled],
    queryFn: () => engine.board(form.settled),
    placeholderData: keepPreviousData,
  });
  return (
    <>
      <Heading title="Board" about="When the Hermes kanban board will be clear, and what decides it.">
        <div className="pairs">
          <Field label={LABELS.board} placeholder={query.data?.board || "The current one"} {...form.bind("board")} />
          <Field label={LABELS.deadline} placeholder="17:00 or 2h" {...form.bind("deadline")} />
        </div>
      </Heading>
      <Reply query={query} labels={LABELS}>
        {(board) => (
          <>
            {board.tasks.length + board.waiting.length > 0 ? (
              <OpenTasks board={board} />
            ) : (
              <Empty
                title={board.status === "done" ? "The board is clear" : "No board to forecast"}
                commands={['hermes kanban create "Write the docs" --assignee writer', "eta doctor"]}
              >
                Open tasks on a Hermes board appear here. The second command shows where eta looks for them.
              </Empty>
            )}
            <Notes notes={board.notes} />
          </>
        )}
      </Reply>
    </>
  );
}

const nameOf = (task: BoardTask | WaitingTask) => task.title || task.id;
const whyWaiting = ({ id, reason, assignee }: WaitingTask) => `${id} ${reason}${assignee && ` · ${assignee}`}`;

function deciderWords({ chain, tasks }: BoardReply): string {
  const described = new Map(tasks.map((task) => [task.id, `“${shorten(nameOf(task), 80)}” (${task.assignee})`]));
  const names = chain.map((id) => described.get(id) ?? id);
  if (names.length <= MOST_LINKS_NAMED) return `The finish is decided by ${names.join(", then ")}.`;
  return `The finish is decided by a chain of ${count(names.length, "task")}, from ${names[0]} to ${names.at(-1)}.`;
}

function timelineOf(board: BoardReply): Timeline {
  const chain = new Set(board.chain);
  const spansOf = (assignee: string): Span[] =>
    board.tasks
      .filter((task) => task.assignee === assignee)
      .map((task) => ({ ...task, name: nameOf(task), deciding: chain.has(task.id) }));
  const groups = board.assignees.map((assignee) => ({ ...assignee, spans: spansOf(assignee.name) }));
  return { axis: clockAxis(board), groups: groups.filter((group) => group.spans.length > 0) };
}

function OpenTasks({ board }: { board: BoardReply }) {
  const timeline = useMemo(() => timelineOf(board), [board]);
  const { axis } = timeline;
  const timed = board.tasks.length > 0;
  return (
    <>
      <section className="card stack">
        <p className="lead">{board.answer}</p>
        {board.chain.length > 0 && <p>{deciderWords(board)}</p>}
        {timed && (
          <>
            <Chart
              data={timeline}
              draw={drawTimeline}
              label={`A timeline of ${count(board.tasks.length, "task")} by assignee. The tables below give its times.`}
            />
            <div className="caption">
              <Legend
                keys={{ run: "deciding chain", task: "other tasks", range: "assignee’s finish, likely to worst" }}
              />
              <small>Times in {board.timezone}</small>
            </div>
          </>
        )}
      </section>
      <div className="columns">
        <Assignees board={board} axis={axis} />
        <Waiting title="Waiting on a person" tasks={board.waiting.filter((task) => task.on_person)} />
        <Waiting title="Left out of the forecast" tasks={board.waiting.filter((task) => !task.on_person)} />
      </div>
      <Tasks board={board} axis={axis} />
    </>
  );
}

function Assignees({ board, axis }: Forecast) {
  if (board.assignees.length === 0) return null;
  const finish = (seconds: number | null) => (seconds === null ? "no ETA" : axis.label(seconds));
  return (
    <section className="card stack">
      <h2>Assignees</h2>
      <Paged name="Assignees" items={board.assignees} size={12}>
        {(shown) => (
          <table>
            <thead>
              <tr>
                <th scope="col">Name</th>
                <th scope="col">Likely</th>
                <th scope="col">Worst</th>
              </tr>
            </thead>
            <tbody>
              {shown.map((assignee) => (
                <tr key={assignee.name}>
                  <th scope="row">
                    {assignee.name}
                    <small>
                      {count(assignee.tasks, "task")}
                      {assignee.waiting > 0 && `, ${assignee.waiting} waiting`}
                    </small>
                  </th>
                  <td>{finish(assignee.likely_seconds)}</td>
                  <td>{finish(assignee.worst_seconds)}</td>
                </tr>
              ))}
            </tbody>
          </table>
        )}
      </Paged>
    </section>
  );
}

function Waiting({ title, tasks }: { title: string; tasks: WaitingTask[] }) {
  if (tasks.length === 0) return null;
  return (
    <section className="card stack" aria-label={title}>
      <h2>
        {title} <span className="tag warn">{tasks.length}</span>
      </h2>
      <Paged name={title} items={tasks} size={5}>
        {(shown) => (
          <ul className="waiting">
            {shown.map((task) => (
              <li key={task.id}>
                {nameOf(task)}
                <small>{whyWaiting(task)}</small>
              </li>
            ))}
          </ul>
        )}
      </Paged>
    </section>
  );
}

/** Every open task, those with times first. */
function rowsOf(board: BoardReply): Row[] {
  const chain = new Set(board.chain);
  return [
    ...board.tasks.map((task) => ({
      ...task,
      name: nameOf(task),
      about: `${task.id} · ${task.assignee}`,
      deciding: chain.has(task.id),
    })),
    ...board.waiting.map((task) => ({ name: nameOf(task), about: whyWaiting(task) })),
  ];
}

function Tasks({ board, axis }: Forecast) {
  const [filter, setFilter] = useState("");
  const [chainOnly, setChainOnly] = useState(false);
  const wanted = rowsOf(board).filter(
    (row) => (!chainOnly || row.deciding) && matches(filter, row.name, row.about ?? ""),
  );
  return (
    <section className="card stack" aria-label="Tasks">
      <div className="caption">
        <h2>
          Tasks <span className="tag">{formatCount(wanted.length)}</span>
        </h2>
        <div className="caption">
          <label className="check">
            <input type="checkbox" checked={chainOnly} onChange={(event) => setChainOnly(event.target.checked)} />
            Deciding chain only
          </label>
          <input
            type="search"
            aria-label="Find a task"
            placeholder="Find a task"
            value={filter}
            onChange={(event) => setFilter(event.target.value)}
          />
        </div>
      </div>
      <SpanTable noun="Task" rows={wanted} axis={axis} />
    </section>
  );
}
