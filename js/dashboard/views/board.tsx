import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useMemo, useState } from "react";
import type { BoardReply, WaitingTask } from "../../src/types.js";
import { clockAxis, type TimeAxis } from "../axis.js";
import { count, matches } from "../format.js";
import { Empty, Field, Heading, Legend, Notes, Paged, Reply } from "../parts.js";
import { Chart } from "../plots/chart.js";
import { drawTimeline, type Span, type Timeline } from "../plots/timeline.js";
import { useForm } from "../route.js";
import { useEngine } from "../server.js";

interface Forecast {
  board: BoardReply;
  axis: TimeAxis;
}

export function Board() {
  const engine = useEngine();
  const form = useForm("board", ["board"]);
  const query = useQuery({
    queryKey: ["board", form.settled],
    queryFn: () => engine.board(form.settled),
    placeholderData: keepPreviousData,
  });
  return (
    <>
      <Heading title="Board" about="When the Hermes kanban board will be clear, and what decides it.">
        <Field label="Board" placeholder={query.data?.board || "The current one"} {...form.bind("board")} />
      </Heading>
      <Reply query={query}>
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

function timelineOf(board: BoardReply): Timeline {
  const chain = new Set(board.chain);
  const spansOf = (assignee: string): Span[] =>
    board.tasks
      .filter((task) => task.assignee === assignee)
      .map((task) => ({ ...task, name: task.title || task.id, deciding: chain.has(task.id) }));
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
      {timed && <Tasks board={board} axis={axis} />}
    </>
  );
}

function Assignees({ board, axis }: Forecast) {
  if (board.assignees.length === 0) return null;
  const finish = (seconds: number | null) => (seconds === null ? "no ETA" : axis.label(seconds));
  return (
    <section className="card stack">
      <h2>Assignees</h2>
      <Paged items={board.assignees} size={12}>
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
      <Paged items={tasks} size={5}>
        {(shown) => (
          <ul className="waiting">
            {shown.map((task) => (
              <li key={task.id}>
                {task.title || task.id}
                <small>
                  {task.id} {task.reason}
                  {task.assignee && ` · ${task.assignee}`}
                </small>
              </li>
            ))}
          </ul>
        )}
      </Paged>
    </section>
  );
}

function Tasks({ board, axis }: Forecast) {
  const [filter, setFilter] = useState("");
  const [chainOnly, setChainOnly] = useState(false);
  const chain = new Set(board.chain);
  const wanted = board.tasks.filter(
    (task) => (!chainOnly || chain.has(task.id)) && matches(filter, task.id, task.title, task.assignee),
  );
  return (
    <section className="card stack" aria-label="Tasks">
      <div className="caption">
        <h2>
          Tasks <span className="tag">{wanted.length.toLocaleString("en")}</span>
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
      <Paged key={filter} items={wanted} size={10}>
        {(shown) => (
          <table>
            <thead>
              <tr>
                <th scope="col">Task</th>
                <th scope="col">Starts</th>
                <th scope="col">Ends</th>
              </tr>
            </thead>
            <tbody>
              {shown.map((task) => (
                <tr key={task.id}>
                  <th scope="row">
                    {task.title || task.id} {chain.has(task.id) && <span className="tag accent">deciding</span>}
                    <small>
                      {task.id} · {task.assignee}
                    </small>
                  </th>
                  <td>{task.running ? "running" : axis.label(task.start_seconds)}</td>
                  <td>{axis.label(task.end_seconds)}</td>
                </tr>
              ))}
            </tbody>
          </table>
        )}
      </Paged>
    </section>
  );
}
