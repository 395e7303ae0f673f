import { Component, type ReactNode } from 'react';
import { messageOf } from '../../main/protocol/errors.ts';
import { Button, EmptyState } from '../ui/index.ts';

/** Keeps a fault in one part of the window from taking the rest, Halt above all, with it. */
export class ErrorBoundary extends Component<{ children: ReactNode }, { error?: string }> {
  override state: { error?: string } = {};

  static getDerivedStateFromError(error: unknown): { error: string } {
    return { error: messageOf(error) };
  }

  override render(): ReactNode {
    if (this.state.error === undefined) return this.props.children;
    return (
      <EmptyState
        icon="warning"
        title="This could not be shown"
        actions={<Button onClick={() => this.setState({ error: undefined })}>Try again</Button>}
      >
        The gate is still deciding calls. The cause: {this.state.error}
      </EmptyState>
    );
  }
}
