// An item's own page: its health, its data, its details, and what uses it.
import { Button } from "@mantine/core";
import { IconDownload, IconPencil } from "@tabler/icons-react";
import { Link, useParams } from "react-router";
import { StateBadge } from "@/components/Health";
import { ExploreButton, FavouriteStar, ItemMenu } from "@/components/itemActions";
import { HAS_HEALTH, itemPath, KindIcon } from "@/components/kinds";
import { Page } from "@/components/Page";
import { Loaded } from "@/components/states";
import { apiUrl } from "@/lib/api/client";
import { useItem, useStatus } from "@/lib/api/items";
import { useCanEdit } from "@/lib/api/session";
import type { Item } from "@/lib/api/types";
import { About } from "./About";
import { Contents } from "./Contents";
import { HealthFigures } from "./HealthFigures";
import classes from "./Item.module.css";

export default function ItemPage() {
  return <Loaded query={useItem(Number(useParams().id), 5000)}>{(item) => <Details item={item} />}</Loaded>;
}

function Details({ item }: { item: Item }) {
  const canEdit = useCanEdit();
  const hasHealth = HAS_HEALTH.includes(item.kind);
  const { data: status, error } = useStatus(item.id, { enabled: hasHealth || item.kind === "reference" });

  const beside = (
    <>
      <FavouriteStar item={item} />
      {hasHealth && status && !error && <StateBadge state={status.state} />}
    </>
  );
  const actions = (
    <>
      <ItemMenu item={item} onItsPage />
      {canEdit && (
        <Button component={Link} to="edit" variant="default" leftSection={<IconPencil size={16} />}>
          Edit
        </Button>
      )}
      <ExploreButton item={item} />
      {item.kind === "exploration" && (
        <Button component={Link} to={itemPath(item)}>
          Open
        </Button>
      )}
      {item.kind === "target" && Boolean(status?.events) && (
        <Button
          component="a"
          href={apiUrl(`targets/${item.id}/download/`)}
          download
          leftSection={<IconDownload size={16} />}
        >
          Download
        </Button>
      )}
    </>
  );
  return (
    <Page title={item.name} icon={<KindIcon kind={item.kind} />} beside={beside} actions={actions} width={1600}>
      <div className={classes.columns}>
        <div className={classes.main}>
          {hasHealth && <HealthFigures kind={item.kind} status={status} error={error} />}
          <Contents item={item} status={status} />
        </div>
        <About item={item} />
      </div>
    </Page>
  );
}
