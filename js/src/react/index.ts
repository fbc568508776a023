"use client";

export { RunEstimateChip, type RunEstimateChipProps } from "./chip.js";
export { RangeAnswer, type RangeAnswerProps } from "./range-answer.js";
export { RunEstimatesProvider, useRunEstimate } from "./store.js";
