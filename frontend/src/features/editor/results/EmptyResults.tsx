/** Why the selected stage has no results, with the way out where there is one. */
import { Button } from "@mantine/core";
import { IconFilterOff, IconHourglass, IconInbox, IconSearchOff } from "@tabler/icons-react";
import { Link } from "react-router";

import { adviceFor } from "@/components/gallery/categories";
import { itemPath } from "@/components/kinds";
import { explainEmpty } from "@/components/results/explainEmpty";
import { Notice } from "@/components/results/Notice";
import type { Shown } from "@/components/results/previewState";

import { useEditor } from "../context";
import { withStage } from "../draft/definition";
import { declarationOf } from "../stages/known";
import { withValueCorrected } from "../stages/problems";

export function EmptyResults({ results }: { results: Shown }) {
  const { draft, definition, declarations, source, selected, show, timeZone, readOnly } = useEditor();
  const { query } = results.asked;
  const {
    title,
    detail,
    stage: number,
    hint,
  } = explainEmpty(results, query.source, query.stages, timeZone, (stage) =>
    adviceFor(declarationOf(declarations, stage)),
  );
  const stage = definition.stages.find(({ id }) => id === query.stages[(number ?? 0) - 1]?.id);
  const icon = !stage
    ? IconInbox
    : stage.type === "filter"
      ? IconFilterOff
      : stage.window
        ? IconHourglass
        : IconSearchOff;
  return (
    <Notice {...{ icon, title, detail }}>
      {hint && stage && !readOnly && (
        <Button
          onClick={() => draft.edit((now) => withStage(now, withValueCorrected(stage, hint.value, hint.suggestion)))}
        >
          Use “{hint.suggestion}”
        </Button>
      )}
      {number !== undefined && number !== selected && (
        <Button variant="default" onClick={() => show({ stage: number })}>
          Go to stage {number}
        </Button>
      )}
      {number === undefined && source && (
        <Button variant="default" component={Link} to={itemPath(source)}>
          Open the stream
        </Button>
      )}
    </Notice>
  );
}
