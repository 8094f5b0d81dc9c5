import type { Move } from "../../record/parts.ts";
import { inert } from "../inert.ts";
import { describeMove, stanceName } from "../phrases.ts";
import { steadyName } from "../speakers.ts";
import { type Course, coursesOf } from "./course.ts";
import { ClaimText } from "./evidence.tsx";
import { hueOf, Section, Speaker, Spoken } from "./pieces.tsx";
import { useScene } from "./scene.ts";

const AXIS = 26;
const LANE_HEAD = 34;
const TRACK = 22;
const LANE_GAP = 6;
/** Across, the chart is in hundredths of its width, so that it fits any screen and its text keeps its size. */
const [LEFT, RIGHT] = [7, 93];

interface Props {
  courses: Course[];
  stages: string[];
}

/** One lane for each stance, with a track in it for each seat that ever held it. */
function layOut(courses: Course[]) {
  const stances = [...new Set(courses.flatMap((course) => course.stances))];
  let height = AXIS;
  const lanes = stances
    .sort((a, b) => Number(a === null) - Number(b === null))
    .map((stance) => {
      const seats = courses.filter((course) => course.stances.includes(stance)).map(({ seat }) => seat);
      const lane = { stance, seats, top: height, height: LANE_HEAD + seats.length * TRACK + 6 };
      height += lane.height + LANE_GAP;
      return lane;
    });
  const trackOf = (seat: string, stance: string | null) => {
    const lane = lanes.find((candidate) => candidate.stance === stance);
    return lane ? lane.top + LANE_HEAD + (lane.seats.indexOf(seat) + 0.4) * TRACK : 0;
  };
  return { lanes, height, trackOf };
}

function Drawing({ courses, stages }: Props) {
  const { state, labels, words } = useScene();
  const { lanes, height, trackOf } = layOut(courses);
  const across = (stage: number) => LEFT + ((RIGHT - LEFT) * stage) / (stages.length - 1);
  const name = (stance: string | null) => inert(stanceName(stance, labels));
  const tell = (stage: number) =>
    courses
      .map(({ seat, stances }) => `${inert(steadyName(state, seat, labels))} “${name(stances.at(stage) ?? null)}”`)
      .join(", ");
  const pathOf = ({ seat, stances }: Course) =>
    stances
      .map((stance, stage) => {
        const [x, y] = [across(stage), trackOf(seat, stance)];
        const middle = (across(stage - 1) + x) / 2;
        return stage
          ? `C${middle} ${trackOf(seat, stances[stage - 1] ?? null)} ${middle} ${y} ${x} ${y}`
          : `M${x} ${y}`;
      })
      .join("");
  return (
    <svg class="chart" width="100%" height={height} role="img" aria-label={words.chart.summary(tell(0), tell(-1))}>
      {stages.map((stage, index) => (
        <text key={stage} class="axis" x={`${across(index)}%`} y="14">
          {index > 1 && stages.length > 4 ? index : stage}
        </text>
      ))}
      {lanes.map((lane) => (
        <rect key={lane.top} class="lane" y={lane.top} width="100%" height={lane.height} rx="4" />
      ))}
      <svg width="100%" height={height} viewBox={`0 0 100 ${height}`} preserveAspectRatio="none" aria-hidden="true">
        {courses.map((course) => (
          <path key={course.seat} class={`course ${hueOf(state.seats, course.seat)}`} d={pathOf(course)} />
        ))}
      </svg>
      {lanes.map((lane) => (
        <text key={lane.top} class="lane-name" x="12" y={lane.top + 23}>
          {name(lane.stance)}
        </text>
      ))}
      {courses.flatMap(({ seat, stances }) =>
        stances.map((stance, stage) => {
          const at = { x: `${across(stage)}%`, y: trackOf(seat, stance) };
          const isNamed = stage === 0 || stage === stances.length - 1 || stance !== stances[stage - 1];
          return (
            <g key={`${seat}${stage}`} class={`stop ${hueOf(state.seats, seat)}`}>
              <circle cx={at.x} cy={at.y} r={isNamed ? 10 : 4.5} />
              {isNamed && <text {...at}>{seat}</text>}
            </g>
          );
        }),
      )}
    </svg>
  );
}

function Table({ courses, stages }: Props) {
  const { labels, words } = useScene();
  return (
    <details class="screen-only">
      <summary>{words.chart.table}</summary>
      <table>
        <thead>
          <tr>
            {[labels.field.speaker, ...stages].map((name) => (
              <th key={name} scope="col">
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {courses.map(({ seat, stances }) => (
            <tr key={seat}>
              <th scope="row">
                <Speaker id={seat} />
              </th>
              {stances.map((stance, stage) => (
                <td key={stage}>
                  <Spoken text={stanceName(stance, labels)} />
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </details>
  );
}

function MoveNote({ move }: { move: Move }) {
  const { state, labels, words } = useScene();
  const isPanel = state.setup.protocol === "panel";
  const cause = state.claims.findLast(({ id, speaker, round }) =>
    isPanel ? speaker === move.seat && round === move.round : id === move.because,
  );
  return (
    <li class={`move ${hueOf(state.seats, move.seat)}`}>
      <p class="small">
        {!isPanel && <strong>{words.round(move.round)} · </strong>}
        {inert(describeMove(move, steadyName(state, move.seat, labels), labels))}
      </p>
      {move.earned && (cause || move.because) && (
        <p>
          <span class="label">{words.chart.because}</span>{" "}
          {cause ? <ClaimText id={cause.id} /> : <Spoken text={move.because ?? ""} />}
        </p>
      )}
    </li>
  );
}

export function StanceChart() {
  const { state, labels, words } = useScene();
  if (state.rounds.length === 0) return null;
  const courses = coursesOf(state);
  const stages = [
    words.chart.blind,
    ...state.rounds.map(({ round }) => (state.setup.protocol === "panel" ? words.chart.revised : words.round(round))),
  ];
  return (
    <Section id="stances" title={words.chart.title} note={words.chart.note}>
      <Drawing courses={courses} stages={stages} />
      <ul class="legend">
        {courses.map(({ seat }) => (
          <li key={seat}>
            <Speaker id={seat} />
          </li>
        ))}
      </ul>
      {state.moves.length === 0 ? (
        <p class="small faint">{labels.move.none}</p>
      ) : (
        <ul class="moves">
          {state.moves.map((move, index) => (
            <MoveNote key={index} move={move} />
          ))}
        </ul>
      )}
      <Table courses={courses} stages={stages} />
    </Section>
  );
}
