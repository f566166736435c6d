// Which page each address shows.
import { lazy, Suspense } from "react";
import { Route, Routes } from "react-router";

const EditorPage = lazy(() => import("@/features/editor/EditorPage"));

export function Pages() {
  return (
    <Suspense>
      <Routes>
        <Route path="/explorations/:id" element={<EditorPage />} />
      </Routes>
    </Suspense>
  );
}
