import type { RunEstimates, RunEstimateView } from "../headless/index.js";
import { type Chip, createChip } from "./chip.js";

// A server has no HTMLElement, and may still import this.
const Base = globalThis.HTMLElement ?? (class {} as typeof HTMLElement);

/** `<eta-chip session-id="…">`: give it a `store`, and optionally a `run-id` or `call-id`; or give it a `view`. */
export class EtaChipElement extends Base {
  static observedAttributes = ["session-id", "run-id", "call-id"];
  #store: RunEstimates | undefined;
  #view: RunEstimateView | undefined;
  #chip: Chip | undefined;

  get store(): RunEstimates | undefined {
    return this.#store;
  }

  set store(store: RunEstimates | undefined) {
    this.#store = store;
    this.#show();
  }

  get view(): RunEstimateView | undefined {
    return this.#view;
  }

  set view(view: RunEstimateView | undefined) {
    this.#view = view;
    this.#show();
  }

  connectedCallback(): void {
    // Properties set before this class was defined would hide its accessors.
    const { store, view } = this;
    for (const name of ["store", "view"]) Reflect.deleteProperty(this, name);
    this.#store = store;
    this.#view = view;
    // A clone brings a dead copy of the chip with it.
    this.replaceChildren();
    this.#chip = createChip(this);
    this.#show();
  }

  disconnectedCallback(): void {
    this.#chip?.remove();
    this.#chip = undefined;
  }

  attributeChangedCallback(): void {
    this.#show();
  }

  #show() {
    const [sessionId, runId, callId] = EtaChipElement.observedAttributes.map((name) => this.getAttribute(name) ?? "");
    this.#chip?.show({ store: this.#store, view: this.#view, sessionId, runId, callId });
  }
}

declare global {
  interface HTMLElementTagNameMap {
    "eta-chip": EtaChipElement;
  }
}

if (globalThis.customElements && !customElements.get("eta-chip")) customElements.define("eta-chip", EtaChipElement);
