import type { Chart } from "../document.ts";
import { inert } from "../inert.ts";

const AXIS = 26;
const LANE_HEAD = 34;
const TRACK = 22;
const NAME_LINE = 20;
const LANE_GAP = 6;
/** Across, the chart is in hundredths of its width, so that it fits any screen and its text keeps its size. */
const [LEFT, RIGHT] = [7, 93];

type Course = Chart["courses"][number];

/** SVG does not wrap text, so a name is cut into lines that fit a phone. */
function linesOf(name: string): string[] {
  const most = /[\u1100-\u11ff\u2e80-\ud7af]/.test(name) ? 16 : 32;
  return inert(name).match(new RegExp(`\\S.{0,${most - 1}}(?=\\s|$)|\\S{1,${most}}`, "gu")) ?? [];
}

/** One lane for each stance, with a track in it for each seat that ever held it. */
function layOut(courses: Course[]) {
  const stances = [...new Set(courses.flatMap((course) => course.stances))];
  let height = AXIS;
  const lanes = stances.map((stance) => {
    const seats = courses.filter((course) => course.stances.includes(stance)).map(({ token }) => token);
    const name = linesOf(stance);
    const head = LANE_HEAD + Math.max(0, name.length - 1) * NAME_LINE;
    const lane = { stance, name, head, seats, top: height, height: head + seats.length * TRACK + 6 };
    height += lane.height + LANE_GAP;
    return lane;
  });
  const trackOf = (seat: string, stance: string | undefined) => {
    const lane = lanes.find((candidate) => candidate.stance === stance);
    return lane ? lane.top + lane.head + (lane.seats.indexOf(seat) + 0.4) * TRACK : 0;
  };
  return { lanes, height, trackOf };
}

export function Drawing({ chart: { courses, stages, description } }: { chart: Chart }) {
  const { lanes, height, trackOf } = layOut(courses);
  const across = (stage: number) => LEFT + ((RIGHT - LEFT) * stage) / (stages.length - 1);
  const pathOf = ({ token: seat, stances }: Course) =>
    stances
      .map((stance, stage) => {
        const [x, y] = [across(stage), trackOf(seat, stance)];
        const middle = (across(stage - 1) + x) / 2;
        return stage ? `C${middle} ${trackOf(seat, stances[stage - 1])} ${middle} ${y} ${x} ${y}` : `M${x} ${y}`;
      })
      .join("");
  return (
    <svg class="chart" width="100%" height={height} role="img" aria-label={inert(description)}>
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
          <path key={course.token} class={`course ${course.hue}`} d={pathOf(course)} />
        ))}
      </svg>
      {lanes.flatMap(({ top, name }) =>
        name.map((line, index) => (
          <text key={`${top} ${index}`} class="lane-name" x="12" y={top + 23 + index * NAME_LINE}>
            {line}
          </text>
        )),
      )}
      {courses.flatMap(({ token: seat, hue, stances }) =>
        stances.map((stance, stage) => {
          const at = { x: `${across(stage)}%`, y: trackOf(seat, stance) };
          const isNamed = stage === 0 || stage === stances.length - 1 || stance !== stances[stage - 1];
          return (
            <g key={`${seat}${stage}`} class={`stop ${hue}`}>
              <circle cx={at.x} cy={at.y} r={isNamed ? 10 : 4.5} />
              {isNamed && <text {...at}>{seat}</text>}
            </g>
          );
        }),
      )}
    </svg>
  );
}
