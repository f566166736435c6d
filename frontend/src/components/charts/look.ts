/** What all charts share: the theme's colours, axes and tooltips. */
import { wallTime, zoneOffset } from "../results/format";

const days = new Intl.DateTimeFormat("en-GB", { day: "numeric", month: "short", timeZone: "UTC" });

/** `8 Mar`, or the year on its first day. */
function dayLabel(midnight: number): string {
  const label = days.format(midnight);
  return label === "1 Jan" ? String(new Date(midnight).getUTCFullYear()) : label;
}

export interface Look {
  timeZone: string;
  /** Reads a CSS variable of the page's theme. */
  theme: (variable: string) => string;
}

/** It is built of text nodes, so users' text is never markup. */
export function tooltipNode(title: string, lines: { color: string; name: string; value: string }[]): HTMLElement {
  const node = (tag: string, style: string, ...children: (Node | string)[]) => {
    const element = document.createElement(tag);
    element.style.cssText = style;
    element.append(...children);
    return element;
  };
  const rows = lines.slice(0, 12).map(({ color, name, value }) => {
    const dot = node("span", `width:8px;height:8px;border-radius:50%;background:${color}`);
    return node("div", "display:flex;gap:8px;align-items:center", dot, name, node("b", "margin-left:auto", value));
  });
  return node("div", "max-width:360px;overflow:hidden", node("div", "margin-bottom:4px", title), ...rows);
}

export function styleOf({ theme }: Look) {
  const [text, dimmed, border, body] = ["text", "dimmed", "default-border", "body"].map((name) =>
    theme(`--mantine-color-${name}`),
  );
  return {
    ...{ text, dimmed, border, body },
    common: {
      animation: false,
      useUTC: true,
      textStyle: { fontFamily: theme("--mantine-font-family"), color: dimmed },
    },
    tooltip: { confine: true, backgroundColor: body, borderColor: border, textStyle: { color: text, fontSize: 13 } },
    axis: {
      axisLine: { lineStyle: { color: border } },
      axisTick: { show: false },
      axisLabel: { color: dimmed, hideOverlap: true },
      splitLine: { lineStyle: { color: border, opacity: 0.5 } },
    },
  };
}

/** ECharts places ticks in UTC alone. Times moved by `shift`, the zone's offset, fall on its round hours and midnights. */
export function timeAxis(look: Look, latest: number) {
  const shift = zoneOffset(latest, look.timeZone);
  const formatter = (shifted: number) => {
    const time = wallTime(shifted - shift, look.timeZone).slice(11);
    if (shifted % 86_400_000 === 0 && /^(23|00|01):/.test(time)) return dayLabel(shifted);
    const fraction = shifted % 1000 ? String((shifted % 1000) / 1000).slice(1) : "";
    return time.endsWith(":00") && !fraction ? time.slice(0, 5) : time + fraction;
  };
  const { axis } = styleOf(look);
  return { shift, axis: { ...axis, type: "time" as const, axisLabel: { ...axis.axisLabel, formatter } } };
}
