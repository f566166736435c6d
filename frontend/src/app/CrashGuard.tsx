// Keeps a fault in one page from blanking the window.
import { Component, type ReactNode } from "react";
import { ErrorState } from "@/components/states";

export class CrashGuard extends Component<{ children: ReactNode }, { crashed: boolean }> {
  state = { crashed: false };

  static getDerivedStateFromError() {
    return { crashed: true };
  }

  render() {
    if (!this.state.crashed) return this.props.children;
    const reason = "This page ran into a fault, or the server has been updated. What was saved is safe.";
    return <ErrorState error={reason} retry={() => location.reload()} />;
  }
}
