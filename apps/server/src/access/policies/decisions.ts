import type { ActionDefinition } from '../../aws/action';
import type { Actor } from '../actors';

const MAX_DECISIONS = 10_000;
const MAX_TARGET_LENGTH = 500;

/** One space's decisions, by who did what to which topic or queue. Any change to the space's documents ends them all. */
export class Decisions<Decision> {
  private revision = -1;
  private count = 0;
  private byActor = new WeakMap<Actor, Map<ActionDefinition, Map<string, Decision>>>();

  get(revision: number, actor: Actor, action: ActionDefinition, target: string): Decision | undefined {
    return revision === this.revision ? this.byActor.get(actor)?.get(action)?.get(target) : undefined;
  }

  keep(revision: number, actor: Actor, action: ActionDefinition, target: string, decision: Decision): void {
    if (revision !== this.revision) {
      this.revision = revision;
      // This one is not kept either: while one change follows another, it would never be read.
      return this.forgetAll();
    }
    if (this.count >= MAX_DECISIONS) this.forgetAll();
    if (target.length > MAX_TARGET_LENGTH) return;
    const byAction = this.byActor.get(actor) ?? new Map<ActionDefinition, Map<string, Decision>>();
    const byTarget = byAction.get(action) ?? new Map<string, Decision>();
    // A copy, because a string cut from a request would keep the whole request in memory.
    this.byActor.set(actor, byAction.set(action, byTarget.set(structuredClone(target), decision)));
    this.count++;
  }

  private forgetAll(): void {
    if (this.count > 0) [this.count, this.byActor] = [0, new WeakMap()];
  }
}
