/** How results are laid out in the grid: its theme, columns and lines. */
import { IconChevronDown, IconSortAscending, IconSortDescending } from "@tabler/icons-react";
import {
  CellStyleModule,
  ClientSideRowModelModule,
  type ColDef,
  RowStyleModule,
  ScrollApiModule,
  themeQuartz,
  TooltipModule,
} from "ag-grid-community";

import { FieldTypeIcon } from "./FieldTypeIcon";
import { exactValue, formatValue } from "./format";
import classes from "./results.module.css";
import { type Field, isNumeric, type Row } from "./types";

export const MODULES = [ClientSideRowModelModule, CellStyleModule, RowStyleModule, ScrollApiModule, TooltipModule];

export const THEME = themeQuartz.withParams({
  accentColor: "var(--mantine-primary-color-filled)",
  backgroundColor: "var(--mantine-color-body)",
  foregroundColor: "var(--mantine-color-text)",
  borderColor: "color-mix(in srgb, var(--mantine-color-default-border) 55%, transparent)",
  headerBackgroundColor: "color-mix(in srgb, var(--mantine-color-text) 3%, var(--mantine-color-body))",
  browserColorScheme: "inherit",
  fontFamily: "inherit",
  fontSize: 13,
  headerFontWeight: 600,
  headerHeight: 38,
  rowHeight: 32,
  cellHorizontalPadding: 12,
  pinnedColumnBorder: { color: "var(--mantine-color-default-border)", width: 2 },
  wrapperBorder: false,
  wrapperBorderRadius: 0,
});

export interface Line {
  id: string;
  row: Row;
  soFar: boolean;
}

export interface Sort {
  name: string;
  direction: "asc" | "desc";
}

const lines = new WeakMap<Row, Line>();
let lineCount = 0;

/** The same line for the same row, so that the grid redraws only what is new. */
export function lineOf(row: Row): Line {
  const line = lines.get(row) ?? { id: String(++lineCount), row, soFar: false };
  lines.set(row, line);
  return line;
}

export const soFarLineOf = (row: Row, index: number): Line => ({ id: `so-far-${index}`, row, soFar: true });

function FieldHeader({ field, direction }: { field: Field; direction?: Sort["direction"] }) {
  const SortIcon = direction === "asc" ? IconSortAscending : IconSortDescending;
  return (
    <span className={classes.header} data-right={isNumeric(field) || undefined}>
      <FieldTypeIcon type={field.type} />
      <span className={classes.name} title={field.name}>
        {field.name}
      </span>
      {field.new && <span className={classes.newMark}>new</span>}
      {direction && <SortIcon size={15} aria-hidden />}
      <IconChevronDown size={14} className={classes.chevron} aria-hidden />
    </span>
  );
}

function widthOf(field: Field, sample: Row[], timeZone: string): number {
  const longest = Math.max(4, ...sample.map((row) => formatValue(row[field.name], field, timeZone).length));
  const header = field.name.length * 7.4 + (field.new ? 84 : 50);
  return Math.round(Math.min(360, Math.max(header, longest * (field.type === "timestamp" ? 7.2 : 8.4) + 28)));
}

/** The grid escapes an id as it puts it in the page, so an id has only characters that need no escaping. */
export const columnId = (field: Field): string =>
  `field:${field.name.replace(/\W/g, (sign) => `-${sign.charCodeAt(0)}-`)}`;

const byTime = (one: string | null, other: string | null): number =>
  Date.parse(one ?? "0000") - Date.parse(other ?? "0000");

export function columnOf(
  field: Field,
  sample: Row[],
  timeZone: string,
  sort: Sort | null,
  pinned: boolean,
): ColDef<Line> {
  const direction = sort?.name === field.name ? sort.direction : undefined;
  const width = widthOf(field, sample, timeZone);
  return {
    colId: columnId(field),
    headerName: field.name,
    headerComponent: FieldHeader,
    headerComponentParams: { field, direction },
    headerClass: field.new ? classes.newHeader : undefined,
    valueGetter: ({ data }) => data?.row[field.name],
    valueFormatter: ({ value }) => formatValue(value, field, timeZone),
    tooltip: ({ value }) => (field.type === "integer" ? undefined : exactValue(value, field, timeZone)),
    cellClass: [
      isNumeric(field) && classes.number,
      field.type === "timestamp" && classes.time,
      field.new && classes.newCell,
    ].filter((name) => typeof name === "string"),
    comparator: field.type === "timestamp" ? byTime : undefined,
    sort: direction ?? null,
    minWidth: width,
    ...(pinned ? { pinned: "left", width, flex: null } : { pinned: null, flex: width }),
  };
}

export const SO_FAR_COLUMN: ColDef<Line> = {
  colId: "so-far",
  headerName: "Window",
  valueGetter: ({ data }) => (data?.soFar ? "so far" : "closed"),
  cellClass: classes.state,
  sortable: false,
  resizable: false,
  width: 80,
};
