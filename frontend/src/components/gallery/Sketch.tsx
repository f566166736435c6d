/** The small picture of what each type of stage does. */
import { Children, memo, type ReactNode } from "react";

import classes from "./sketch.module.css";
import {
  arrow,
  band,
  bars,
  block,
  cloud,
  columns,
  dot,
  dots,
  lane,
  level,
  line,
  mirrored,
  path,
  type Point,
  shape,
  spread,
  token,
  tokens,
  words,
} from "./strokes";

const TREND = spread(40, 46, 42, 52, 40, 28, 13, 22, 18);
const W = spread(22, 12, 30, 51, 27, 49, 30, 16, 22);
const HEIGHTS = [20, 42, 14, 30, 47, 9, 36, 24];
const SCATTER = spread(38, 24, 42, 30, 8, 36, 27, 44, 33, 22, 39);
const TWO_STREAMS = [lane(18), lane(46)];
const PAIRS = [path("M26,18L40,46M124,18L112,46", "given"), dots(18, [26, 124], "given"), dots(46, [40, 112], "given")];

function cluster(x: number, y: number) {
  const around = [-10, 2, -3, -7, 0, 1, 8, -4, 4, 8, 11, 4];
  const points = [0, 2, 4, 6, 8, 10].map((at): Point => [x + (around[at] ?? 0), y + (around[at + 1] ?? 0)]);
  return [band(x - 18, 37, y - 14, 29), cloud(points)];
}

const SKETCHES: Record<string, ReactNode> = {
  filter: [
    cloud([
      [16, 20],
      [24, 44],
      [34, 30],
      [46, 48],
      [50, 16],
    ]),
    path("M64,14H96L84,31V46L76,51V31Z"),
    dots(32, [116, 138], "given"),
  ],
  summarize: [
    [12, 59, 106].map((x) => band(x, 42)),
    dots(49, [24, 40, 66, 75, 85, 94, 116, 127, 138]),
    [block(27, 29, 12, 12, "given"), block(74, 14, 12, 27, "given"), block(121, 21, 12, 20, "given")],
  ],
  calculate: [columns([26, 70]), words(57, 33, "×"), words(101, 33, "="), columns([114], "given")],
  rules: [
    [dot(22, 32), path("M28,32H104M52,32C66,32 62,14 78,14H104M52,32C66,32 62,50 78,50H104")],
    [words(122, 14, "high", "given"), words(122, 32, "fair", "given"), words(122, 50, "low", "given")],
  ],
  lookup: [
    [token(24, 27, "B"), arrow(38, 66, 27), band(72, 76, 20, 14)],
    [words(81, 15, "A"), words(81, 27, "B", "given"), words(81, 39, "C"), words(81, 51, "D")],
    [12, 24, 36, 48].map((y) => [92, 119].map((x) => block(x, y, 23, 6, y === 24 ? "given" : "plain"))),
  ],
  select: [columns([23, 95], "absent"), columns([47, 71, 119], "given")],
  expand: [
    [
      band(12, 54, 21, 22),
      dots(32, [25, 39, 53]),
      path("M70,32H122M76,32C96,32 92,13 110,13H122M76,32C96,32 92,51 110,51H122"),
    ],
    [13, 32, 51].map((y) => dot(134, y, "given")),
  ],
  previous: [
    [lane(42), dots(42, [20, 50, 80, 140]), dot(110, 42, "given")],
    path("M81,35C86,14 104,14 109,31m-5,-3l5,3l2,-6", "given"),
  ],
  join: [TWO_STREAMS, PAIRS, dot(68, 18), dot(86, 46), dot(144, 46)],
  left_outer_join: [TWO_STREAMS, PAIRS, path("M74,22V41", "absent"), dot(74, 18, "given"), dot(74, 46, "absent")],
  union: [
    [path("M8,16H50C70,16 66,32 86,32H152M8,48H50C70,48 66,32 86,32"), dots(16, [18, 44]), dots(48, [28, 40])],
    dots(32, [94, 110, 126, 142], "given"),
  ],
  change: [
    path("M12,46H58V18H112V36H148"),
    dots(46, [16, 36]),
    dots(18, [76, 94]),
    dot(138, 36),
    dot(58, 18, "given"),
    dot(112, 36, "given"),
  ],
  up_trend: shape(TREND, 3, 6),
  down_trend: shape(mirrored(TREND), 3, 6),
  w: shape(W, 1, 6),
  inverse_w: shape(mirrored(W), 1, 6),
  fluctuation: [level(45), shape(spread(46, 43, 47, 44, 45, 14, 19, 16, 21), 4, 5), words(68, 18, "+2 %", "given")],
  followed_by: [lane(32), band(36, 88, 16, 32), tokens("CACBC", { 1: "given", 3: "given" })],
  not_followed_by: [lane(32), band(36, 88, 16, 32), tokens("CACBC", { 1: "given", 3: "absent" })],
  not_preceded_by: [lane(32), band(36, 88, 16, 32), tokens("CACBC", { 1: "absent", 3: "given" })],
  missing_event: [
    lane(32),
    band(74, 70, 16, 32),
    dots(32, [14, 34, 54]),
    dot(74, 32, "given"),
    dots(32, [94, 114, 134], "absent"),
  ],
  eliminate_duplicates: [
    lane(32),
    band(6, 88, 16, 32),
    tokens("AAABA", { 0: "given", 1: "absent", 2: "absent", 3: "given", 4: "given" }),
  ],
  detect_duplicates: [lane(32), band(36, 58, 16, 32), tokens("BAACD", { 2: "given" })],
  anomaly: [band(8, 144, 33, 22), line(spread(46, 40, 48, 42, 47, 41, 12, 45, 39, 48, 43)), dot(93.6, 12, "given")],
  kmeans_anomaly: [cluster(36, 40), cluster(88, 22), dot(134, 46, "given")],
  sustained: [
    [band(57, 46), level(32), line(spread(48, 26, 44, 32, 17, 22, 15, 24, 42, 48))],
    [line(spread(48, 26, 44, 32, 17, 22, 15, 24, 42, 48).slice(3, 7), "given"), dot(102.7, 15, "given")],
  ],
  alarm: [level(20), level(44), shape(spread(52, 42, 16, 10, 30, 18, 32, 48, 53), 2, 7), dot(46, 16, "given")],
  top_n: bars(HEIGHTS, [1, 4, 6]),
  bottom_n: bars(HEIGHTS, [0, 2, 5]),
  median: [cloud(SCATTER), path("M8,33H152", "given")],
  quantile: [bars([12, 32, 46, 38, 25, 15, 9, 5], [7]), path("M124.5,12V58", "given"), words(141, 18, "95 %", "given")],
  stddev: [band(8, 144, 21, 22), cloud(SCATTER), path("M8,21H152M8,43H152", "given")],
  correlation: [cloud(spread(52, 54, 40, 46, 31, 36, 34, 20, 25, 10, 14)), path("M10,54L150,11", "given")],
  cql: [
    [words(42, 16, "SELECT", "given"), words(37, 32, "FROM", "given"), words(41, 48, "WHERE", "given")],
    [block(68, 13, 26, 6), block(98, 13, 38, 6), block(58, 29, 44, 6), block(66, 45, 58, 6)],
  ],
};

/** A type with no picture of its own shows events that go in, and some that come out. */
const ANY = [lane(32), dots(32, [16, 32, 48]), block(66, 20, 28, 24), dots(32, [116, 138], "given")];

export const Sketch = memo(function Sketch({ type }: { type: string }) {
  return (
    <svg viewBox="0 0 160 64" className={classes.sketch} aria-hidden>
      {Children.toArray(SKETCHES[type] ?? ANY)}
    </svg>
  );
});
