/** What the sketches are drawn with, on a sheet of 160 by 64. Events are grey, and what a stage gives has the accent. */
import classes from "./sketch.module.css";

type Tone = "plain" | "given" | "absent";
export type Point = [x: number, y: number];

export const dot = (x: number, y: number, tone: Tone = "plain") => (
  <g className={classes[tone]}>
    {tone === "given" && <circle cx={x} cy={y} r={7} className={classes.halo} />}
    <circle cx={x} cy={y} r={tone === "plain" ? 2.6 : 3.6} className={classes.solid} />
  </g>
);

export const dots = (y: number, xs: number[], tone?: Tone) => xs.map((x) => dot(x, y, tone));

export const cloud = (points: Point[], tone?: Tone) => points.map(([x, y]) => dot(x, y, tone));

export const path = (d: string, tone: Tone = "plain") => <path d={d} className={`${classes[tone]} ${classes.line}`} />;

export const line = (points: Point[], tone?: Tone) => path(`M${points.join("L")}`, tone);

/** Heights, spread evenly from left to right. */
export const spread = (...heights: number[]): Point[] =>
  heights.map((y, index) => [12 + (136 * index) / (heights.length - 1), y]);

export const mirrored = (points: Point[]): Point[] => points.map(([x, y]) => [x, 64 - y]);

/** A line of which the stretch from one point to another is the match. */
export const shape = (points: Point[], from: number, to: number) => [
  line(points),
  line(points.slice(from, to + 1), "given"),
  cloud(points.slice(to, to + 1), "given"),
];

export const lane = (y: number) => <path d={`M8,${y}H152`} className={classes.lane} />;

export const level = (y: number) => path(`M8,${y}H152`, "absent");

/** A stretch of time, or of values. */
export const band = (x: number, width: number, y = 8, height = 48) => (
  <rect {...{ x, y, width, height }} rx={4} className={classes.band} />
);

export const arrow = (from: number, to: number, y: number) => path(`M${from},${y}H${to}m-4,-4l4,4l-4,4`);

export const block = (x: number, y: number, width: number, height: number, tone: Tone = "plain") => (
  <g className={classes[tone]}>
    <rect {...{ x, y, width, height }} rx={2} className={classes.solid} />
  </g>
);

export const bars = (heights: number[], given: number[]) =>
  heights.map((height, index) =>
    block(22 + index * 15, 56 - height, 10, height, given.includes(index) ? "given" : "plain"),
  );

/** A table's columns, each of four rows. */
export const columns = (xs: number[], tone?: Tone) =>
  xs.map((x) => [13, 24, 35, 46].map((y) => block(x, y, 18, 6, tone)));

export const words = (x: number, y: number, text: string, tone: Tone = "plain") => (
  <text {...{ x, y }} className={`${classes[tone]} ${classes.words}`}>
    {text}
  </text>
);

/** An event of a named kind. */
export const token = (x: number, y: number, letter: string, tone: Tone = "plain") => (
  <g className={`${classes[tone]} ${classes.token}`}>
    <circle cx={x} cy={y} r={8.5} />
    <text {...{ x, y }}>{letter}</text>
  </g>
);

export const tokens = (letters: string, tones: Record<number, Tone>) =>
  [...letters].map((letter, index) => token(20 + (120 * index) / (letters.length - 1), 32, letter, tones[index]));
