// Which page each address shows, and to whom.
import { Button } from "@mantine/core";
import { IconLock, IconMapQuestion, type Icon } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { lazy, Suspense } from "react";
import { Link, Navigate, Outlet, Route, Routes, useLocation } from "react-router";
import { EmptyState, Loaded, Loading } from "@/components/states";
import { CatalogPage } from "@/features/catalog/CatalogPage";
import { sessionQuery, useCanEdit } from "@/lib/api/session";
import type { Session } from "@/lib/api/types";
import { Frame } from "./Frame";

const EditorPage = lazy(() => import("@/features/editor/EditorPage"));
const EditPage = lazy(() => import("@/features/wizard/EditPage"));
const GalleryPage = lazy(() => import("@/features/gallery/GalleryPage"));
const ItemPage = lazy(() => import("@/features/item/ItemPage"));
const NewPage = lazy(() => import("@/features/wizard/NewPage"));
const SignInPage = lazy(() => import("@/features/accounts/SignInPage"));
const TokensPage = lazy(() => import("@/features/accounts/TokensPage"));
const UsersPage = lazy(() => import("@/features/accounts/UsersPage"));

export function Pages() {
  return (
    <Suspense fallback={<Loading />}>
      <Loaded query={useQuery(sessionQuery)}>{(session) => <PagesFor session={session} />}</Loaded>
    </Suspense>
  );
}

function PagesFor({ session: { user, needs_setup } }: { session: Session }) {
  const canEdit = useCanEdit();
  const { pathname } = useLocation();
  // Signing in happens at whatever address was asked for, so that a link still leads where it should.
  if (!user) return <SignInPage needsSetup={needs_setup} />;
  if (pathname === "/sign-in" || pathname === "/setup") return <Navigate to="/" replace />;

  const refusal = (
    <DeadEnd icon={IconLock} title="Your role does not allow this" advice="An admin can change your role." />
  );
  const missing = <DeadEnd icon={IconMapQuestion} title="There is no such page" advice="Check the address." />;
  return (
    <Routes>
      <Route element={<Frame user={user} />}>
        <Route index element={<CatalogPage />} />
        <Route path="catalog" element={<CatalogPage />} />
        <Route path="gallery" element={<GalleryPage />} />
        <Route path="items/:id" element={<ItemPage />} />
        <Route path="explorations/:id" element={<EditorPage />} />
        <Route element={canEdit ? <Outlet /> : refusal}>
          <Route path="new/:kind" element={<NewPage />} />
          <Route path="items/:id/edit" element={<EditPage />} />
        </Route>
        <Route path="users" element={user.role === "admin" ? <UsersPage /> : refusal} />
        <Route path="tokens" element={<TokensPage />} />
        <Route path="*" element={missing} />
      </Route>
    </Routes>
  );
}

function DeadEnd({ icon, title, advice }: { icon: Icon; title: string; advice: string }) {
  const back = (
    <Button component={Link} to="/" variant="default">
      Go to the catalog
    </Button>
  );
  return (
    <EmptyState icon={icon} title={title} actions={back}>
      {advice}
    </EmptyState>
  );
}
