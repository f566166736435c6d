/** How the results are spread over time, as a strip of bars. */
import { plural, wallTime } from "./format";
import classes from "./results.module.css";
import type { Histogram as Counts } from "./types";

const WIDTH = 150;
const HEIGHT = 20;

export function Histogram({ histogram: { start, end, counts }, timeZone }: { histogram: Counts; timeZone: string }) {
  const highest = Math.max(1, ...counts);
  const width = WIDTH / counts.length;
  const step = (Date.parse(end) - Date.parse(start)) / counts.length;
  const label = `Results over time, from ${wallTime(start, timeZone)} to ${wallTime(end, timeZone)}`;
  return (
    <svg className={classes.histogram} width={WIDTH} height={HEIGHT} role="img" aria-label={label}>
      {counts.map((count, index) => {
        const height = count ? Math.max(2, (HEIGHT * count) / highest) : 0.5;
        return (
          <g key={index}>
            <title>{`${plural(count, "result")} from ${wallTime(Date.parse(start) + index * step, timeZone)}`}</title>
            <rect x={index * width} width={width} height={HEIGHT} fill="transparent" />
            <rect x={index * width} y={HEIGHT - height} width={width * 0.8} height={height} />
          </g>
        );
      })}
    </svg>
  );
}
