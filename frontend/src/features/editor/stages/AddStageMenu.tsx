/** Opens the gallery, and adds the stage that is picked at a place in the list. */
import { ActionIcon, Box, Button, Modal } from "@mantine/core";
import { IconPlus } from "@tabler/icons-react";
import { useMutation } from "@tanstack/react-query";
import { useEffect, useEffectEvent, useRef, useState } from "react";
import { useLocation } from "react-router";

import { Gallery } from "@/components/gallery/Gallery";
import type { Declared } from "@/lib/api/types";
import { useReturnFocus } from "@/lib/useReturnFocus";

import { useEditor } from "../context";
import classes from "../editor.module.css";
import { useNewStage } from "./useNewStage";

function GalleryDialog({ onPick, onClose }: { onPick: (stage: Declared) => void; onClose: () => void }) {
  const { declarations } = useEditor();
  useReturnFocus();
  return (
    <Modal opened onClose={onClose} title="Add a stage" size={1040} styles={{ body: { paddingBottom: 0 } }}>
      <Box h="min(660px, 90dvh - 80px)">
        <Gallery stages={declarations.stages} {...{ onPick }} />
      </Box>
    </Modal>
  );
}

/** An exploration that was started from the gallery's page gets its stage once its events have been read. */
function useFirstStage(wanted: boolean, add: (stage: Declared) => void) {
  const { declarations, preview } = useEditor();
  const { state } = useLocation();
  const first = useRef(declarations.stages.find(({ type }) => type === (state as { first?: string } | null)?.first));
  const ready = wanted && preview.latest !== null && !preview.busy;
  const start = useEffectEvent(add);
  useEffect(() => {
    if (!ready || !first.current) return;
    start(first.current);
    first.current = undefined;
  }, [ready]);
}

export function AddStageMenu({ after, between = false }: { after: number; between?: boolean }) {
  const [open, setOpen] = useState(false);
  const { profile, add } = useNewStage(after);
  const adding = useMutation({
    mutationFn: async (declared: Declared) => [declared, await profile()] as const,
    onSuccess: (found) => add(...found),
  });
  useFirstStage(!between && after === 0, adding.mutate);

  function pick(declared: Declared) {
    setOpen(false);
    adding.mutate(declared);
  }
  const shared = { loading: adding.isPending, onClick: () => setOpen(true), "aria-haspopup": "dialog" as const };
  return (
    <>
      {between ? (
        <ActionIcon
          className={classes.insert}
          size={18}
          radius="xl"
          variant="filled"
          color=""
          aria-label={`Insert a stage before stage ${after + 1}`}
          {...shared}
        >
          <IconPlus size={12} stroke={2.5} />
        </ActionIcon>
      ) : (
        <Button variant="light" fullWidth leftSection={<IconPlus size={16} />} {...shared}>
          Add a stage
        </Button>
      )}
      {open && <GalleryDialog onPick={pick} onClose={() => setOpen(false)} />}
    </>
  );
}
