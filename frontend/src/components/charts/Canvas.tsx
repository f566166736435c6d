/** Holds an ECharts instance, and keeps it drawn in the page's size and theme. */
import { Box, useComputedColorScheme } from "@mantine/core";
import type { EChartsOption } from "echarts";
import { GridComponent, TooltipComponent } from "echarts/components";
import * as echarts from "echarts/core";
import { CanvasRenderer } from "echarts/renderers";
import { useEffect, useEffectEvent, useRef } from "react";

import type { Look } from "./look";

echarts.use([GridComponent, TooltipComponent, CanvasRenderer]);

interface Props {
  /** A new kind of chart starts afresh. New options only replace the series, which keeps the legend's choices. */
  kind: string;
  option: (theme: Look["theme"]) => EChartsOption;
  label: string;
  /** Told the shares of the axis, from 0 to 100, that are in sight. */
  onZoom?: (start: number, end: number) => void;
}

export function Canvas({ kind, option, label, onZoom }: Props) {
  const holder = useRef<HTMLDivElement>(null);
  const chart = useRef<echarts.ECharts>(null);
  const scheme = useComputedColorScheme();
  const zoomed = useEffectEvent((event: unknown) => {
    const { batch, ...own } = event as { start: number; end: number; batch?: { start: number; end: number }[] };
    const { start, end } = batch?.[0] ?? own;
    onZoom?.(start, end);
  });

  useEffect(() => {
    if (!holder.current) return;
    const instance = echarts.init(holder.current);
    instance.on("datazoom", (event) => zoomed(event));
    const observer = new ResizeObserver(() => instance.resize());
    observer.observe(holder.current);
    chart.current = instance;
    return () => {
      observer.disconnect();
      instance.dispose();
    };
  }, [kind]);

  useEffect(() => {
    const frame = requestAnimationFrame(() => {
      const style = getComputedStyle(document.documentElement);
      chart.current?.setOption(
        option((name) => style.getPropertyValue(name)),
        { replaceMerge: ["series"] },
      );
    });
    return () => cancelAnimationFrame(frame);
  }, [kind, option, scheme]);

  return <Box ref={holder} flex={1} mih={0} role="img" aria-label={label} />;
}
