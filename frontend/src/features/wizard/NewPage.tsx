// The page that creates an item of the kind that its address names.
import { useQuery } from "@tanstack/react-query";
import { Navigate, useLocation, useParams, useSearchParams } from "react-router";
import { CREATABLE } from "@/components/kinds";
import { Loaded } from "@/components/states";
import { freeName, useDeclarations } from "@/lib/api/items";
import { nameOfFile } from "@/lib/names";
import { newDraft } from "./draft";
import { PickStream } from "./PickStream";
import { Wizard } from "./Wizard";

export default function NewPage() {
  const { kind: asked } = useParams();
  const kind = CREATABLE.find((one) => one === asked);
  const type = useSearchParams()[0].get("type");
  const { key, state } = useLocation();
  const file = (state as { file?: File } | null)?.file;
  const declarations = useDeclarations();
  const name = useQuery({
    queryKey: ["proposed name", key],
    queryFn: () => (file ? freeName(nameOfFile(file.name)) : ""),
    staleTime: Infinity,
    gcTime: 0,
  });
  if (!kind) return <Navigate to="/" replace />;
  if (kind === "exploration") return <PickStream />;
  return (
    <Loaded query={declarations}>
      {({ sources }) => {
        const source = sources.find((one) => kind === "stream" && one.type === type);
        return (
          <Loaded query={name}>{(free) => <Wizard start={newDraft(kind, free, source?.type)} file={file} />}</Loaded>
        );
      }}
    </Loaded>
  );
}
