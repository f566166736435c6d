// Creates or edits an item step by step: type and name, details, shape.
import { Button, Group, Paper, Stack, Stepper } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { Link, useNavigate } from "react-router";
import { itemPath, KindIcon } from "@/components/kinds";
import { Page } from "@/components/Page";
import { ErrorAlert } from "@/components/states";
import { problemOf } from "@/lib/api/client";
import { explore } from "@/lib/api/explore";
import { saveItem } from "@/lib/api/items";
import type { Item, Problem, Settings } from "@/lib/api/types";
import { nameOfFile } from "@/lib/names";
import { notifyError } from "@/lib/notify";
import { DataStep } from "./DataStep";
import { DetailsStep } from "./DetailsStep";
import {
  changeOf,
  connectorOf,
  keepingTimeField,
  knownFields,
  stepOf,
  stepsOf,
  withFileName,
  type Draft,
  type Step,
} from "./draft";
import { FieldList } from "./FieldList";
import { NameStep } from "./NameStep";
import { ShapePicker } from "./ShapePicker";
import { useSample } from "./useSample";
import { useUpload } from "./useUpload";
import classes from "./Wizard.module.css";

/** The settings whose controls show their own problem. */
const PLACED = /^(name|description|tags|shape|time_\w+|tolerance|(source|sink)\.)/;

interface Props {
  start: Draft;
  /** The item being edited, as it was when the wizard opened. */
  item?: Item;
  /** A dropped file, which opens on its data. */
  file?: File;
}

export function Wizard({ start, item, file }: Props) {
  const navigate = useNavigate();
  const [draft, setDraft] = useState(start);
  const [step, setStep] = useState<Step>(file ? "shape" : "name");
  const [problem, setProblem] = useState<Problem | null>(null);
  const { kind, name } = draft.definition;
  const connector = connectorOf(draft.definition);
  const steps = stepsOf(kind);
  const index = steps.indexOf(step);
  const last = index === steps.length - 1;
  const onData = step === "shape" && (kind === "stream" || kind === "reference");
  const explores = !item && kind === "stream" && connector.type !== "rest";

  const sampled = useSample(draft, onData);

  function update(part: Partial<Draft>) {
    setProblem(null);
    setDraft((old) => keepingTimeField({ ...old, ...part }, sampled.sample));
  }
  const define = (settings: Settings) => update({ definition: { ...draft.definition, ...settings } });
  const takesFile = connector.type === "file";
  const upload = useUpload(file, takesFile, (sent) => {
    if (takesFile) define({ name: name || nameOfFile(sent.name), source: { ...connector, path: sent.path } });
  });

  const save = useMutation({
    mutationFn: async (thenExplore: boolean) => {
      const saved = await saveItem({ ...changeOf(draft, sampled.sample), item });
      const exploration = thenExplore && (await explore(saved).catch(notifyError));
      return exploration ? itemPath(exploration) : `/items/${saved.id}`;
    },
    onSuccess: (path) => navigate(path, { replace: true }),
    onError: (error) => show(problemOf(error)),
  });

  function show(found: Problem) {
    setProblem(found);
    setStep(steps.find((one) => one === stepOf(found)) ?? step);
  }

  function goTo(next: number) {
    if (next > 0 && !name.trim()) return show({ code: "incomplete", location: "name", message: "Give it a name." });
    if (next > 1 && takesFile && !connector.path && !upload.file) {
      return show({ code: "incomplete", location: "source.path", message: "Choose a file." });
    }
    update({ definition: next > 0 ? withFileName(draft.definition) : draft.definition });
    setStep(steps[next] ?? step);
  }

  const stepProps = { draft, update, define, problem };
  const saving = save.isPending || save.isSuccess;
  const waiting = upload.file !== undefined || (onData && (sampled.reading || Boolean(sampled.error)));
  const labels = { name: steps.length > 2 ? "Type and name" : "Name", details: "Details", shape: "Shape" };
  return (
    <Page
      title={item ? `Edit ${item.name}` : index > 0 ? `New ${kind}: ${name}` : `New ${kind}`}
      icon={<KindIcon kind={kind} />}
      width={onData ? 1600 : 800}
    >
      <Paper
        withBorder
        component="form"
        className={classes.card}
        mod={{ wide: onData }}
        onSubmit={(event) => {
          event.preventDefault();
          if (last) save.mutate(explores);
          else goTo(index + 1);
        }}
      >
        {steps.length > 1 && (
          <div className={classes.steps}>
            <Stepper active={index} onStepClick={goTo} size="sm" iconSize={26} maw={steps.length > 2 ? 694 : 360}>
              {steps.map((one) => (
                <Stepper.Step key={one} label={labels[one]} aria-current={one === step && "step"} />
              ))}
            </Stepper>
          </div>
        )}
        {onData ? (
          <DataStep
            {...stepProps}
            sampled={sampled}
            upload={upload}
            known={knownFields(item)}
            asksName={file !== undefined}
          />
        ) : (
          <Stack p="lg">
            {step === "name" && <NameStep {...stepProps} isNew={!item} />}
            {step === "details" && <DetailsStep {...stepProps} upload={upload} />}
            {step === "shape" && kind === "target" && (
              <ShapePicker {...stepProps} automatic="Whatever fields the results have" size="sm" />
            )}
            {step === "shape" && kind === "shape" && (
              <FieldList fields={draft.fields ?? []} onChange={(fields) => update({ fields })} named size="sm" />
            )}
          </Stack>
        )}
        <Stack className={classes.footer} gap="sm">
          {problem && !PLACED.test(problem.location ?? "") && <ErrorAlert error={problem.message} />}
          <Group gap="xs">
            <Button component={Link} to={item ? `/items/${item.id}` : "/"} variant="subtle" color="gray" mr="auto">
              Cancel
            </Button>
            {index > 0 && (
              <Button variant="default" onClick={() => goTo(index - 1)}>
                Back
              </Button>
            )}
            {(last ? explores : item) && (
              <Button
                variant="default"
                disabled={waiting || saving}
                loading={saving && !save.variables}
                onClick={() => save.mutate(false)}
              >
                Save
              </Button>
            )}
            <Button type="submit" disabled={last && waiting} loading={last && saving && save.variables === explores}>
              {!last ? "Next" : explores ? "Save and explore" : "Save"}
            </Button>
          </Group>
        </Stack>
      </Paper>
    </Page>
  );
}
