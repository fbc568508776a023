// Generated from the Go types by tools/tstypes. Do not edit.

export const ABI_VERSION = 1;

/** Unix seconds. A request may also give RFC 3339 text. */
export type Instant = number | string;

/** What was known of a run before it started. Text is a category and a number is a size. */
export type Tags = Record<string, string | number | boolean>;

/** A run as a request may give it: with no outcome it succeeded. */
export type RunInput = Omit<Run, "success" | "started_at"> & { started_at: Instant; success?: boolean };

export interface Ops {
  /** Forecast when some work will be done, from how its runs have really gone. */
  estimate: { args: EstimateArgs; reply: Answer };
  /** Record one finished run in a lane. */
  record_run: { args: RecordRunArgs; reply: RecordRunReply };
  /** Describe each lane: run counts, success rate, typical and slow run, failure streak. */
  history: { args: HistoryArgs; reply: HistoryReply };
  /** Answer the /eta chat command. */
  command: { args: CommandArgs; reply: CommandReply };
  /** Replay a lane's history and report how often eta's forecasts would have held. */
  backtest: { args: BacktestArgs; reply: BacktestReply };
  /** Forecast a whole kanban board: its finish, each assignee's, and what decides or holds them. */
  board: { args: BoardArgs; reply: BoardReply };
  /** Choose the tasks to read with kanban_show, where a board's file cannot be read. */
  kanban_sample: { args: KanbanSampleArgs; reply: KanbanSampleReply };
  /** Apply one event to a live session and say what the host must do. */
  live_step: { args: LiveStepArgs; reply: LiveStepReply };
  /** Read past runs from a file's content. */
  parse_runs: { args: ParseRunsArgs; reply: RunFile };
  /** Forecast from a file's runs, which the host serves, and its work in progress. */
  estimate_file: { args: EstimateFileArgs; reply: Answer };
}

export interface Accuracy {
  done_by_likely: number;
  done_by_worst: number;
  typical_miss: number;
}

export interface Answer {
  status: "ok" | "blocked_on_person" | "unbounded" | "no_data" | "done";
  answer: string;
  rests_on: string | null;
  biggest_risk: string | null;
  risk_code: string | null;
  needs?: string[];
  method: "formula" | "simulation";
  confidence: "normal" | "low" | "rough";
  as_of: string;
  likely_at: string | null;
  worst_at: string | null;
  likely_seconds: number | null;
  worst_seconds: number | null;
  clock_starts_when: string | null;
  quantile_seconds: Quantiles | null;
  deadline_at: string | null;
  chance_by_deadline: number | null;
  curve_seconds?: number[];
  lane: string | null;
  suggested_lane?: string;
  suggested_name?: string;
  history_used: boolean;
  based_on_runs: number;
  sources: string[];
  timezone: string;
  timezone_source: string;
  key_numbers: KeyNumbers;
  chain?: string[];
  items?: ItemTiming[];
  progress?: BatchProgress;
  notes: string[];
  note_codes: string[];
  note_arguments?: string[];
}

export interface Attempt {
  id: number;
  task_id: string;
  profile?: string;
  outcome?: string;
  error?: string;
  started_at: Instant;
  ended_at?: Instant;
  max_runtime_seconds?: number;
}

export interface BacktestArgs {
  /** one lane; leave it out for all of them */
  lane?: string;
  /** how many items each question asks about (default 1) */
  items?: number;
  /** how many runs go at once in each question (default 1) */
  lanes?: number;
  /** whether a failed item is run again (default true) */
  retry_failures?: boolean;
  /** the most questions to ask, spread evenly over the history (default 1000) */
  questions?: number;
}

export interface BacktestReply {
  items: number;
  lanes_at_once: number;
  named_questions?: number;
  all: BacktestScore;
  lanes: Record<string, BacktestScore>;
  notes: string[];
  note_codes: string[];
  note_arguments?: string[];
}

export interface BacktestScore {
  questions: number;
  refused: number;
  simulation: Accuracy | null;
  formula: Accuracy | null;
  calibration: CalibrationPoint[];
}

export interface BatchProgress {
  done: number;
  failed: number;
  total: number;
  share: number;
  at_once: number;
  elapsed_seconds: number;
  running: RunningItem[];
}

export interface BatchView {
  id?: string;
  done: number;
  failed: number;
  total: number;
  share: number;
  running: number;
  items?: string[];
}

export interface Board {
  name?: string;
  tasks: Task[];
  attempts?: Attempt[];
  shown?: ShownTask[];
  truncated?: boolean;
  dispatch?: Dispatch;
  others?: Board[];
  unreadable?: string[];
  unparsed?: string[];
}

export interface BoardArgs {
  /** the kanban board (default: the current one) */
  board?: string;
  /** asks for the chance of finishing by then: an instant, 17:00, "tomorrow 9am" or 2h */
  deadline?: string;
  /** IANA zone for the answer, such as Europe/Dublin */
  timezone?: string;
}

export interface BoardAssignee {
  name: string;
  status: "ok" | "blocked_on_person" | "unbounded" | "no_data";
  tasks: number;
  waiting: number;
  based_on_runs: number;
  likely_at: string | null;
  worst_at: string | null;
  likely_seconds: number | null;
  worst_seconds: number | null;
}

export interface BoardReply {
  status: "ok" | "blocked_on_person" | "unbounded" | "no_data" | "done";
  answer: string;
  board: string;
  as_of: string;
  likely_at: string | null;
  worst_at: string | null;
  likely_seconds: number | null;
  worst_seconds: number | null;
  deadline_at?: string;
  chance_by_deadline?: number;
  assignees: BoardAssignee[];
  tasks: BoardTask[];
  chain: string[];
  waiting: WaitingTask[];
  timezone: string;
  notes: string[];
  note_codes: string[];
  note_arguments?: string[];
}

export interface BoardTask {
  id: string;
  title: string;
  assignee: string;
  running: boolean;
  start_seconds: number;
  end_seconds: number;
}

export interface CalibrationPoint {
  promised: number;
  held: number;
}

export interface CommandArgs {
  /** what follows /eta */
  text?: string;
}

export interface CommandReply {
  text: string;
  note_codes?: string[];
}

export interface Context {
  world?: World;
  overrides?: World;
  settings?: Settings;
}

export interface Cron {
  jobs: CronJob[];
  heartbeat_at?: Instant;
  unparsed?: string[];
}

export interface CronJob {
  id: string;
  name?: string;
  enabled?: boolean;
  state?: string;
  paused_at?: Instant;
  next_run_at?: Instant;
  executions?: Execution[];
  unparsed?: string[];
}

export interface CronNumbers {
  succeeded: number;
  failed: number;
  skipped: number;
  median_run_minutes: number | null;
  quiet: boolean;
  paused: boolean;
  next_run_at: string | null;
  next_likely_at: string | null;
  next_worst_at: string | null;
  next_likely_seconds?: number;
  next_worst_seconds?: number;
}

export interface CronQuery {
  job: string;
}

export interface Delegation {
  agentType: string;
  callId?: string;
  task?: string;
}

export interface Dispatch {
  max_in_progress?: number;
  max_in_progress_per_profile?: number;
  dispatch_interval_seconds?: number;
  failure_limit?: number;
  review_dispatch?: boolean;
  dispatch_in_gateway?: boolean;
  default_assignee?: string;
  memory_mib?: number;
  profiles?: string[];
  dispatch_profiles?: string[];
  max_spawn?: number;
  dispatch_stale_timeout_seconds?: number;
  auto_decompose?: boolean;
  auto_decompose_per_tick?: number;
  unparsed?: string[];
  others?: string[];
}

export interface Ended {
  runId: string;
  at: number;
  opaque?: unknown;
}

export interface ErrorReply {
  error: string;
  code: string;
  parts?: MessagePart[];
}

export interface EstimateArgs {
  /** the lane whose run history to use; "subagent" pools every subagent:* lane */
  lane?: string;
  /** read this assignee's open tasks and attempts from the Hermes kanban board */
  kanban_assignee?: string;
  /** the kanban board to read (default: the current one) */
  board?: string;
  /** read this Hermes cron job's runs, by its id or name */
  cron_job?: string;
  /** items still to do, running ones included */
  remaining_items?: number;
  /** other people's runs that go first */
  queue_ahead?: number;
  /** how many runs can go at once */
  lanes?: number;
  /** how long each run in progress has been going */
  running_minutes?: number | number[];
  /** whether a failed item is run again (default true); false for test shards and benchmarks */
  retry_failures?: boolean;
  /** a known typical run length, used in place of history */
  avg_run_minutes?: number;
  /** a known share of runs that succeed, used in place of history */
  success_rate?: number;
  /** the most runs that may start in a day */
  daily_run_cap?: number;
  /** how many more runs may start before the cap resets */
  runs_left_today?: number;
  /** the local hour at which the daily cap resets (default 0) */
  reset_hour?: number;
  /** time for a review after the last run */
  review_minutes?: number;
  /** a step that waits on a person, such as "you approve the plan" */
  waiting_on?: string;
  /** IANA zone for the answer, such as Europe/Dublin */
  timezone?: string;
  /** a guess at one run's length, to be corrected by how this lane's earlier guesses turned out */
  guess_minutes?: number;
  /** asks for the chance of finishing by then: an instant, 17:00, "tomorrow 9am" or 2h */
  deadline?: string;
  /** how to forecast (default auto) */
  method?: "auto" | "simulation" | "formula";
  /** also give every percentile of the finish, for drawing */
  curve?: boolean;
  /** what is left, in the order in which it starts; a larger remaining_items adds unnamed ones */
  items?: (string | Item)[];
  /** the batch under way; what is still to come is learned from the lane's earlier batches */
  batch?: string;
  /** usage windows; a run starts only when every one has room for it */
  limits?: UsageLimit[];
  /** also give each item's likely start and end */
  timeline?: boolean;
  /** also say how far the batch has got and what is running */
  progress?: boolean;
}

export interface EstimateFailure {
  at: number;
  reason: "invalid" | "auth" | "unsupported" | "quota" | "unavailable" | "timeout" | "rate_limit" | "network";
  message: string;
}

export interface EstimateFileArgs {
  /** the lane whose run history to use; "subagent" pools every subagent:* lane */
  lane?: string;
  /** read this assignee's open tasks and attempts from the Hermes kanban board */
  kanban_assignee?: string;
  /** the kanban board to read (default: the current one) */
  board?: string;
  /** read this Hermes cron job's runs, by its id or name */
  cron_job?: string;
  /** items still to do, running ones included */
  remaining_items?: number;
  /** other people's runs that go first */
  queue_ahead?: number;
  /** how many runs can go at once */
  lanes?: number;
  /** how long each run in progress has been going */
  running_minutes?: number | number[];
  /** whether a failed item is run again (default true); false for test shards and benchmarks */
  retry_failures?: boolean;
  /** a known typical run length, used in place of history */
  avg_run_minutes?: number;
  /** a known share of runs that succeed, used in place of history */
  success_rate?: number;
  /** the most runs that may start in a day */
  daily_run_cap?: number;
  /** how many more runs may start before the cap resets */
  runs_left_today?: number;
  /** the local hour at which the daily cap resets (default 0) */
  reset_hour?: number;
  /** time for a review after the last run */
  review_minutes?: number;
  /** a step that waits on a person, such as "you approve the plan" */
  waiting_on?: string;
  /** IANA zone for the answer, such as Europe/Dublin */
  timezone?: string;
  /** a guess at one run's length, to be corrected by how this lane's earlier guesses turned out */
  guess_minutes?: number;
  /** asks for the chance of finishing by then: an instant, 17:00, "tomorrow 9am" or 2h */
  deadline?: string;
  /** how to forecast (default auto) */
  method?: "auto" | "simulation" | "formula";
  /** also give every percentile of the finish, for drawing */
  curve?: boolean;
  /** what is left, in the order in which it starts; a larger remaining_items adds unnamed ones */
  items?: (string | Item)[];
  /** the batch under way; what is still to come is learned from the lane's earlier batches */
  batch?: string;
  /** usage windows; a run starts only when every one has room for it */
  limits?: UsageLimit[];
  /** also give each item's likely start and end */
  timeline?: boolean;
  /** also say how far the batch has got and what is running */
  progress?: boolean;
  /** the file's work in progress: running, as parse_runs gave it */
  unfinished?: Unfinished[];
}

export interface Execution {
  status: string;
  claimed_at: Instant;
  started_at?: Instant;
  finished_at?: Instant;
  progress_at?: Instant;
}

export interface History {
  runs: readonly RunInput[];
  more?: boolean;
  lanes?: LaneSummary[];
  import?: HistoryImport;
  usage?: UsageReading[];
  running_seconds?: number[];
}

export interface HistoryArgs {
  /** one lane; leave it out for all of them */
  lane?: string;
  /** also list this many of each lane's newest runs */
  recent?: number;
  /** the period of one lane's trend (default: the one that suits its runs) */
  period?: "week" | "month";
}

export interface HistoryImport {
  at: Instant;
  imported: number;
  partial: boolean;
  reason?: string;
}

export interface HistoryReply {
  lanes: Record<string, LaneStats>;
  history_import?: HistoryImport;
  notes: string[];
  note_codes: string[];
  note_arguments?: string[];
}

export interface Item {
  /** its name, such as a test, a benchmark task or a CI job */
  item?: string;
  /** what is known before it starts; text is a category and a number is a size */
  tags?: Tags;
  /** the lane whose history it goes by, if not the question's */
  lane?: string;
  /** the names of the items that must end first */
  after?: string | string[];
  /** how long it has been going, if it has started */
  running_minutes?: number;
  /** a guess at its length */
  guess_minutes?: number;
}

export interface ItemTiming {
  item: string;
  lane: string;
  count?: number;
  running: boolean;
  start_seconds: number;
  end_seconds: number;
}

export interface KanbanNumbers {
  board: string;
  remaining: number;
  blocked: number;
  gated: number;
  succeeded: number;
  failed: number;
  neither: number;
  median_run_minutes: number | null;
}

export interface KanbanQuery {
  board?: string;
  dispatch_only?: boolean;
}

export interface KanbanSampleArgs {
  /** whose tasks to choose from */
  kanban_assignee?: string;
  /** the board that was asked about */
  board?: string;
  /** an /eta command, in place of the two above */
  text?: string;
  /** the tasks from kanban_list */
  tasks?: Task[];
}

export interface KanbanSampleReply {
  board: string;
  task_ids: string[];
}

export interface KeyNumbers {
  remaining_items?: number;
  queue_ahead?: number;
  lanes?: number;
  runs_used?: number;
  success_rate?: number;
  success_rate_used?: number;
  running_now?: number;
  running_elapsed_minutes?: number[];
  runs_3h?: number;
  runs_24h?: number;
  fail_streak?: number;
  daily_run_cap?: number;
  runs_left_today?: number;
  runs_needed?: number;
  runs_expected?: number;
  typical_run_minutes?: number;
  slow_run_minutes?: number;
  running_past_slow_mark?: number;
  items_seen?: number;
  batch_finished?: number;
  earlier_batches?: number;
  kanban?: KanbanNumbers;
  cron?: CronNumbers;
}

export interface LaneForecast {
  runs_used: number;
  success_rate: number;
  typical_run_seconds: number | null;
  slow_run_seconds: number | null;
}

export interface LaneStats {
  runs_total: number;
  runs_3h: number;
  runs_24h: number;
  success_rate: number | null;
  median_run_minutes: number | null;
  slow_run_minutes: number | null;
  median_run_seconds: number | null;
  slow_run_seconds: number | null;
  fail_streak: number;
  forecast?: LaneForecast;
  trend?: LaneTrend;
  recent?: Run[];
}

export interface LaneSummary {
  lane: string;
  last_started_at: Instant;
  runs?: number;
}

export interface LaneTrend {
  period: string;
  measure: string;
  periods: TrendPeriod[];
  length: TrendFinding;
  reliability: TrendFinding;
}

export interface LiveEffect {
  type: "record" | "save" | "signal" | "ask" | "retract";
  run?: Run;
  signal?: RunEstimateSignal;
  ask?: ModelAsk;
  retract?: Run;
}

export interface LiveEvent {
  /** what happened */
  type: "start" | "wait" | "resume" | "todo" | "tool" | "finish" | "end" | "tick" | "model" | "idle" | "reopen" | "item";
  /** the session that the run belongs to */
  sessionId: string;
  /** the run; the session's own run by default */
  runId?: string;
  /** when it happened, if earlier than now */
  at?: number;
  /** the host's own text, which the state keeps until another note or an end */
  note?: string;
  /** start: the run that started this subagent */
  parentId?: string;
  /** start: the project's root folder, which names the run's lane */
  project?: string;
  /** start, tool: the kind of subagent, which has a lane of its own */
  agentType?: string;
  /** start: a lane to use in place of the project's */
  lane?: string;
  /** start: a short name to show */
  label?: string;
  /** start, tool: the tool call that starts the subagent */
  callId?: string;
  /** start, tool: what the run is to do; kept only while the model is on */
  task?: string;
  /** start: discard a run with this id, where it would otherwise be resumed */
  restart?: boolean;
  /** start: estimate now, not after 10 seconds */
  atOnce?: boolean;
  /** start: its waits pause its parent only if that is idle with no other at work */
  background?: boolean;
  /** start, item: which piece of work it is, such as a test or a job */
  item?: string;
  /** added to the run's earlier tags; text is a category and a number is a size */
  tags?: Tags;
  /** start: an id shared by the runs that were started together */
  batch?: string;
  /** wait, resume: tells waits apart; a resume without one ends all of the run's own */
  waitId?: string;
  /** todo: the whole list */
  todos?: Todo[];
  /** todo: one item to add or change, by its id */
  todo?: Todo;
  /** todo: how many are done, in place of a list */
  done?: number;
  /** todo: how many in all; start: a batch's number of items */
  total?: number;
  /** item: its length (default: since the last item) */
  tookMs?: number;
  /** tool: its name; without one the event is just a sign of life */
  tool?: string;
  /** finish, item: ok by default; a stopped run is no sample */
  outcome?: "ok" | "failed" | "stopped";
  /** finish: the host's own record of the run, to store in place of the tracker's */
  sample?: Run;
  /** finish: its subagents go on without it */
  keepSubagents?: boolean;
  /** finish: a reopen may take it back */
  provisional?: boolean;
  /** reopen: the time since the finish was a wait, not work */
  waited?: boolean;
  /** model: the number that the ask effect carried */
  ask?: number;
  /** model: the reply's HTTP status */
  status?: number;
  /** model: the reply's body, or what went wrong when there was no reply */
  body?: string;
  /** model: why there was no reply */
  failure?: "timeout" | "network" | "unavailable" | "auth";
}

export interface LiveRun {
  runId: string;
  parentId?: string;
  depth: number;
  label?: string;
  callId?: string;
  lane: string;
  startedAt: number;
  estimate?: RunEstimate;
  userWait?: UserWait;
  estimateFailure?: EstimateFailure;
  tracking: Tracking;
}

export interface LiveState {
  version: number;
  sessionId: string;
  runs: LiveRun[];
  ended?: Ended[];
  note?: string;
}

export interface LiveStepArgs {
  /** the session as the last step left it; absent for a new one */
  state?: LiveState | null;
  /** what happened */
  event: LiveEvent;
}

export interface LiveStepReply {
  state: LiveState | null;
  views: RunEstimateView[];
  readouts: Readout[];
  effects: LiveEffect[];
  nextTickAt: number | null;
  historyError?: string;
}

export interface MessagePart {
  text: string;
  argument?: boolean;
}

export interface ModelAsk {
  sessionId: string;
  runId: string;
  ask: number;
  body: string;
}

export interface ParseRunsArgs {
  /** the text of a CSV, JSON or job log file */
  content: string;
  /** put every run in this lane */
  lane?: string;
  /** put this before every lane name */
  lane_prefix?: string;
  /** lane for runs that the file names none for */
  default_lane?: string;
  /** column that names the lane */
  lane_column?: string;
  /** column with the start time */
  start_column?: string;
  /** column with the duration */
  duration_column?: string;
  /** column with the end time */
  end_column?: string;
  /** column that says success or failure, or none */
  outcome_column?: string;
  /** column with the first guess at the duration */
  guess_column?: string;
  /** unit of plain numbers in the duration column */
  duration_unit?: "ms" | "s" | "m" | "h" | "d" | "milliseconds" | "seconds" | "minutes" | "hours" | "days";
  /** how to read a date such as 01/02/2024 */
  date_order?: "dmy" | "mdy" | "ymd";
  /** how to read a number such as 1,234 */
  decimal_mark?: "point" | "comma";
  /** column that says which piece of work each run was */
  item_column?: string;
  /** column with an id shared by runs that were started together */
  batch_column?: string;
  /** columns to keep as tags, with commas between them, or none */
  tag_column?: string;
}

export interface Quantiles {
  p10: number;
  p50: number;
  p80: number;
  p90: number;
  p95: number;
}

export interface Readout {
  state: "live" | "due" | "over" | "paused" | "elapsed";
  leftMs: number;
  workedMs: number;
  text: string;
}

export interface RecordRunArgs {
  /** the kind of work, such as ci or writer */
  lane: string;
  /** how long the run took */
  duration_minutes: number;
  /** whether the run succeeded */
  ok: boolean;
  /** the first, uncorrected guess at its length, so that later guesses can be corrected */
  guess_minutes?: number;
  /** a name for this run; recording it again in the same lane does nothing */
  id?: string;
  /** which piece of work it was, such as a test, a benchmark task or a CI job */
  item?: string;
  /** what was known before it started; text is a category and a number is a size */
  tags?: Tags;
  /** an id shared by the runs that were started together */
  batch?: string;
}

export interface RecordRunReply {
  recorded: boolean;
  lane: string;
  stats: LaneStats;
}

export interface Run {
  lane: string;
  started_at: number;
  duration_seconds: number;
  success: boolean;
  guess_seconds?: number;
  id?: string;
  source?: string;
  item?: string;
  tags?: Tags;
  batch?: string;
}

export interface RunEstimate {
  totalMs: number;
  highMs: number;
  at: number;
  revisions: number;
  initialMs: number;
  calibration?: number;
  overrunChecked?: boolean;
  source: "history" | "todos" | "model";
}

export interface RunEstimateSignal {
  sessionId: string;
  estimate: RunEstimateView;
}

export interface RunEstimateView {
  runId: string;
  startedAt: number;
  depth: number;
  label?: string;
  callId?: string;
  lane?: string;
  seq?: number;
  totalMs?: number;
  highMs?: number;
  at?: number;
  waitMs?: number;
  waitingSince?: number;
  problem?: EstimateFailure;
  batch?: BatchView;
  todos?: TodoCount;
}

export interface RunFile {
  format: string;
  rows: number;
  runs: Run[];
  running: Unfinished[];
  skipped: Skip[];
  notes: string[];
  note_parts?: MessagePart[][];
}

export interface RunningItem {
  item: string;
  running_seconds: number;
  usual_seconds: number;
  overdue: boolean;
  inferred: boolean;
}

export interface RunsQuery {
  lane?: string;
  prefix?: string;
  contains?: string;
  lanes?: string[];
  items?: string[];
  batch?: string;
  until?: Instant;
  newest?: number;
  pooled?: boolean;
  since?: Instant;
  times_only?: boolean;
  names_only?: boolean;
  count?: boolean;
  page_size?: number;
  after?: string;
}

export interface SessionRow {
  sessionId: string;
  runEstimates: RunEstimateView[];
}

export interface Settings {
  timezone?: string;
  runEstimates?: boolean;
  model?: string;
  model_format?: "systemone" | "chat";
}

export interface ShownTask {
  task: Task;
  runs: Attempt[];
}

export interface Skip {
  code: string;
  reason: string;
  count: number;
  first: string;
}

export interface Task {
  id: string;
  title?: string;
  assignee?: string;
  status: string;
  priority?: number;
  created_at?: Instant;
  started_at?: Instant;
  completed_at?: Instant;
  parents?: string[];
  consecutive_failures?: number;
  max_retries?: number;
  last_heartbeat_at?: Instant;
}

export interface Todo {
  id?: string;
  text?: string;
  status?: string;
}

export interface TodoCount {
  done: number;
  total: number;
}

export interface Tracking {
  project?: string;
  kin?: string;
  seq?: number;
  seenAt: number;
  triggeredAt?: number;
  asks?: number;
  askedMs?: number;
  asking?: boolean;
  guessMs?: number;
  waits?: Wait[];
  settledMs?: number;
  settledAt?: number;
  todos?: Todo[];
  todoDone?: number;
  todoTotal?: number;
  todoChanged?: boolean;
  task?: string;
  toolCalls?: number;
  recentTools?: string[];
  delegations?: Delegation[];
  opaque?: unknown;
}

export interface TrendChange {
  since: string;
  before: number;
  after: number;
  own_seconds?: number;
  mix_seconds?: number;
  cause?: string;
  items: TrendItem[];
}

export interface TrendFinding {
  verdict: string;
  text: string;
  change?: TrendChange;
}

export interface TrendItem {
  item: string;
  cost: number;
  text: string;
}

export interface TrendPeriod {
  start: string;
  label: string;
  runs: number;
  success_rate: number;
  run_seconds: number | null;
}

export interface Unfinished {
  lane: string;
  started_at: Instant;
  queued?: boolean;
  item?: string;
  tags?: Tags;
  batch?: string;
}

export interface UsageLimit {
  /** how much of the current window is used */
  used_percent?: number;
  /** when the current window ends, in Unix seconds or RFC 3339 */
  resets_at: Instant;
  /** how long each window lasts */
  window_minutes: number;
  /** how much of a window one run uses */
  percent_per_run: number;
}

export interface UsageReading {
  agent: string;
  model?: string;
  at: Instant;
  window_minutes: number;
  used_percent: number;
  resets_at: Instant;
}

export interface UserWait {
  ms: number;
  since?: number;
}

export interface Wait {
  runId: string;
  waitId?: string;
  from: number;
  to?: number;
}

export interface WaitingTask {
  id: string;
  title: string;
  assignee: string;
  code: "blocked" | "manual_review" | "triage" | "scheduled" | "unassigned" | "no_profile" | "unknown_status" | "cycle" | "stalled" | "failing" | "no_history" | "excluded_profile" | "no_spawn";
  reason: string;
  on_person: boolean;
}

export interface World {
  now?: Instant | null;
  timezone?: string | null;
  runs?: readonly RunInput[] | null;
  kanban?: Board | null;
  cron?: Cron | null;
}

export interface Zone {
  name: string;
  source?: string;
  offset_seconds?: number;
  fallback?: Zone;
}
