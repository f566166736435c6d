/** Rows in a grid. A moving one holds still while it is scrolled or a cell is selected. */
import { Button } from "@mantine/core";
import { useClipboard } from "@mantine/hooks";
import { IconArrowsSort, IconCopy, IconPlayerPlay, IconSortAscending, IconSortDescending } from "@tabler/icons-react";
import type { CellKeyDownEvent, CellClickedEvent, ColDef, GridOptions } from "ag-grid-community";
import { AgGridReact } from "ag-grid-react";
import { type SyntheticEvent, useMemo, useRef, useState } from "react";

import { type Action, FieldMenu, type OpenMenu } from "./FieldMenu";
import { exactValue, plural } from "./format";
import { columnId, columnOf, type Line, lineOf, MODULES, SO_FAR_COLUMN, soFarLineOf, type Sort, THEME } from "./grid";
import classes from "./results.module.css";
import type { Field, Row } from "./types";
import { usePause } from "./usePause";

const NONE: never[] = [];
const OPTIONS: GridOptions<Line> = {
  theme: THEME,
  getRowId: ({ data }) => data.id,
  rowClassRules: { [classes.soFar ?? ""]: ({ data }) => data?.soFar === true },
  defaultColDef: { cellDataType: false, suppressHeaderKeyboardEvent: ({ event }) => event.key === "Enter" },
  animateRows: false,
  rowBuffer: 4,
  suppressMovableColumns: true,
  suppressScrollOnNewData: true,
  suppressNoRowsOverlay: true,
  preventDefaultOnContextMenu: true,
  tooltipShowDelay: 700,
};

export interface ResultsTableProps {
  fields: Field[];
  rows: Row[];
  timeZone: string;
  /** The rows of windows that are still open. */
  soFar?: Row[];
  /** For a feed, whose last rows go on top. `total` counts all so far; `epoch` changes when the rows start anew. */
  feed?: { total: number; epoch: number; moving: boolean };
  /** Fields that stay in sight at the left, however the rest are scrolled. */
  pinned?: string[];
  headerActions?: (field: Field) => Action[][];
  cellActions?: (field: Field, value: unknown) => Action[][];
}

/** Fills its parent, which must have a height. */
export function ResultsTable(props: ResultsTableProps) {
  const { fields, rows, timeZone, soFar = NONE, pinned = NONE, feed } = props;
  const grid = useRef<AgGridReact<Line>>(null);
  const revealed = useRef("");
  const clipboard = useClipboard();
  const [menu, setMenu] = useState<OpenMenu | null>(null);
  const [sort, setSort] = useState<Sort | null>(null);
  const { shown, reason, waiting, pause, resume } = usePause({
    rows,
    soFar,
    total: feed?.total ?? 0,
    epoch: feed?.epoch ?? 0,
  });

  const newestFirst = feed !== undefined;
  const lines = useMemo(() => {
    const all = [...shown.rows.map(lineOf), ...shown.soFar.map(soFarLineOf)];
    return newestFirst ? all.reverse() : all;
  }, [shown.rows, shown.soFar, newestFirst]);

  // The columns are sized from the first rows, and then stay put however the rows change.
  const layout = JSON.stringify([fields, pinned, timeZone, sort, lines.length > 0, shown.soFar.length > 0]);
  const [columns, setColumns] = useState({ layout: "", definitions: [] as ColDef<Line>[] });
  if (columns.layout !== layout) {
    const sample = lines.slice(0, 100).map((line) => line.row);
    const definitions = fields.map((field) => columnOf(field, sample, timeZone, sort, pinned.includes(field.name)));
    setColumns({ layout, definitions: shown.soFar.length ? [SO_FAR_COLUMN, ...definitions] : definitions });
  }

  // What a stage has added is often off to the right, where it would be missed.
  function showNewFields() {
    const added = fields.filter((field) => field.new).map(columnId);
    const names = JSON.stringify(added);
    if (names === revealed.current) return;
    revealed.current = names;
    for (const id of [added.at(-1), added[0]]) if (id) grid.current?.api.ensureColumnVisible(id);
  }

  const fieldOf = (id: string | null | undefined) => fields.find((field) => columnId(field) === id);

  function openHeaderMenu({ target }: SyntheticEvent) {
    const anchor = (target as HTMLElement).closest<HTMLElement>(".ag-header-cell");
    const field = fieldOf(anchor?.getAttribute("col-id"));
    if (!anchor || !field || (target as HTMLElement).matches(".ag-header-cell-resize")) return;
    const { name } = field;
    const verb = feed && feed.total > rows.length ? "Sort the rows shown," : "Sort";
    const sorting: Action[] = [
      { label: `${verb} lowest first`, icon: IconSortAscending, run: () => setSort({ name, direction: "asc" }) },
      { label: `${verb} highest first`, icon: IconSortDescending, run: () => setSort({ name, direction: "desc" }) },
      ...(sort ? [{ label: "Stop sorting", icon: IconArrowsSort, run: () => setSort(null) }] : []),
    ];
    const sections = [...(props.headerActions?.(field) ?? []), sorting];
    setMenu({ anchor, box: anchor.getBoundingClientRect(), title: name, sections });
  }

  function openCellMenu({ event, column, value }: Pick<CellClickedEvent<Line>, "event" | "column" | "value">) {
    const anchor = (event?.target as HTMLElement).closest<HTMLElement>(".ag-cell");
    const field = fieldOf(column.getColId());
    if (!anchor || !field) return;
    const exact = exactValue(value, field, timeZone);
    const copy = { label: "Copy the value", icon: IconCopy, run: () => clipboard.copy(exact) };
    const sections = [...(props.cellActions?.(field, value) ?? []), [copy]];
    setMenu({ anchor, box: anchor.getBoundingClientRect(), title: exact.slice(0, 300) || "Empty", sections });
  }

  function goLive() {
    grid.current?.api.clearFocusedCell();
    grid.current?.api.ensureIndexVisible(0, "top");
    resume();
  }

  return (
    <div
      className={classes.table}
      onClick={openHeaderMenu}
      onKeyDownCapture={(event) => event.key === "Enter" && openHeaderMenu(event)}
    >
      <AgGridReact<Line>
        ref={grid}
        modules={MODULES}
        gridOptions={OPTIONS}
        columnDefs={columns.definitions}
        rowData={lines}
        onBodyScroll={({ direction, top }) => {
          if (direction !== "vertical" || !feed?.moving) return;
          if (top > 0 && !reason) pause("scroll");
          if (top <= 0 && reason === "scroll") resume();
        }}
        onCellFocused={({ rowIndex, sourceEvent }) => {
          if (rowIndex !== null && sourceEvent && feed?.moving) pause("selection");
        }}
        onNewColumnsLoaded={showNewFields}
        onFirstDataRendered={() => {
          revealed.current = "";
          showNewFields();
        }}
        onCellClicked={openCellMenu}
        onCellContextMenu={openCellMenu}
        onCellKeyDown={(key: CellKeyDownEvent<Line>) =>
          (key.event as KeyboardEvent).key === "Enter" && openCellMenu(key)
        }
      />
      {reason && (
        <Button
          className={classes.resume}
          size="xs"
          radius="xl"
          leftSection={<IconPlayerPlay size={14} />}
          onClick={goLive}
        >
          Paused · {waiting > 0 && `${plural(waiting, "new row")} waiting · `}Resume
        </Button>
      )}
      {menu && <FieldMenu menu={menu} onClose={() => setMenu(null)} />}
    </div>
  );
}
