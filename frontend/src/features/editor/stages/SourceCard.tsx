/** The stream that the exploration reads, and the zone that its times are shown and cut in. */
import { Anchor, Select, Stack } from "@mantine/core";
import { IconActivity } from "@tabler/icons-react";
import { Link } from "react-router";

import { TimeZoneInput } from "@/components/forms/TimeZoneInput";
import { itemPath } from "@/components/kinds";

import { useEditor } from "../context";
import classes from "../editor.module.css";
import { Card } from "./Card";
import { itemsFor, readableBy } from "./others";

export function SourceCard() {
  const { item, draft, definition, source, catalog, preview, selected, view, timeZone, readOnly } = useEditor();
  const streams = itemsFor("stream", readableBy(item.id, catalog)).map(({ name }) => name);
  return (
    <Card
      number={0}
      icon={<IconActivity size={16} stroke={1.75} aria-hidden />}
      sentence={<b>{definition.source}</b>}
      count={preview.latest?.counts[0] ?? null}
    >
      {selected === 0 && view !== "published" && (
        <Stack gap="sm" component="fieldset" className={classes.form} {...{ disabled: readOnly }}>
          <Select
            label="Stream"
            searchable
            data={[...new Set([definition.source, ...streams])]}
            value={definition.source}
            onChange={(name) => name && draft.edit((now) => ({ ...now, source: name }))}
            description={
              source && (
                <Anchor component={Link} to={itemPath(source)} size="xs">
                  See its details and fields
                </Anchor>
              )
            }
          />
          <TimeZoneInput
            label="Time zone"
            description="Times are shown in this zone, and days begin at its midnight."
            value={definition.time_zone ?? timeZone}
            onChange={(zone) => draft.edit((now) => ({ ...now, time_zone: zone }))}
          />
        </Stack>
      )}
    </Card>
  );
}
