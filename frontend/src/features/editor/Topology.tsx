/** What feeds an exploration and what it feeds, from left to right. */
import "@xyflow/react/dist/base.css";

import { Box, Group, Paper, Text } from "@mantine/core";
import { type Edge, Handle, MarkerType, type Node, type NodeProps, Position, ReactFlow } from "@xyflow/react";
import { Link } from "react-router";

import { itemPath, KindIcon, KINDS } from "@/components/kinds";
import { Loaded } from "@/components/states";
import { useTopology } from "@/lib/api/items";
import type { Topology as Graph } from "@/lib/api/types";

type ItemNode = Node<{ item: Graph["nodes"][number]; own: boolean }>;

const LINE = "var(--mantine-color-dimmed)";

function ItemCard({ data: { item, own } }: NodeProps<ItemNode>) {
  const style = {
    pointerEvents: "all",
    textDecoration: "none",
    borderColor: own ? "var(--mantine-primary-color-filled)" : undefined,
  } as const;
  return (
    <Paper
      component={Link}
      to={itemPath(item)}
      withBorder
      p="xs"
      w={200}
      c="inherit"
      display="block"
      className="nopan"
      style={style}
    >
      <Handle type="target" position={Position.Left} style={{ opacity: 0 }} />
      <Group gap="xs" wrap="nowrap">
        <KindIcon kind={item.kind} />
        <Box miw={0}>
          <Text fw={500} truncate>
            {item.name}
          </Text>
          <Text size="xs" c="dimmed">
            {KINDS[item.kind].title}
          </Text>
        </Box>
      </Group>
      <Handle type="source" position={Position.Right} style={{ opacity: 0 }} />
    </Paper>
  );
}

const NODE_TYPES = { item: ItemCard };

/** Each item stands as many columns from the exploration as its longest way to it, or from it. */
function layOut({ nodes, edges }: Graph, id: number): ItemNode[] {
  const columns = new Map([[id, 0]]);
  for (let round = 0; round < nodes.length; round++) {
    for (const { source, target } of edges) {
      const [from, to] = [columns.get(source), columns.get(target)];
      if (to !== undefined && to <= 0) columns.set(source, Math.min(from ?? 0, to - 1));
      else if (from !== undefined && from >= 0) columns.set(target, Math.max(to ?? 0, from + 1));
    }
  }
  return nodes.map((item) => {
    const column = columns.get(item.id) ?? 0;
    const peers = nodes.filter((other) => (columns.get(other.id) ?? 0) === column);
    const position = { x: column * 260, y: (peers.indexOf(item) - peers.length / 2) * 84 };
    return { id: String(item.id), type: "item", position, data: { item, own: item.id === id } };
  });
}

const edgesOf = ({ edges }: Graph): Edge[] =>
  edges.map(({ source, target }) => ({
    id: `${source}-${target}`,
    source: String(source),
    target: String(target),
    style: { stroke: LINE },
    markerEnd: { type: MarkerType.ArrowClosed, color: LINE },
  }));

export default function Topology({ id }: { id: number }) {
  return (
    <Box h={340} bg="var(--osa-canvas)" bdrs="md">
      <Loaded query={useTopology(id, "extended")}>
        {(graph) => (
          <ReactFlow
            key={JSON.stringify(graph)}
            defaultNodes={layOut(graph, id)}
            defaultEdges={edgesOf(graph)}
            nodeTypes={NODE_TYPES}
            fitView
            fitViewOptions={{ maxZoom: 1 }}
            nodesDraggable={false}
            nodesConnectable={false}
            nodesFocusable={false}
            edgesFocusable={false}
            elementsSelectable={false}
          />
        )}
      </Loaded>
    </Box>
  );
}
