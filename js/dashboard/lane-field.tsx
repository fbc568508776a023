import { type ComponentProps, useId } from "react";
import { Field } from "./parts.js";
import { useLanes } from "./server.js";

/** A lane's name, with the known ones offered. */
export function LaneField(input: ComponentProps<"input">) {
  const list = useId();
  const lanes = useLanes().data?.lanes ?? [];
  return (
    <>
      <Field label="Lane" list={list} {...input} />
      <datalist id={list}>
        {lanes.map(([name]) => (
          <option key={name} value={name} />
        ))}
      </datalist>
    </>
  );
}
