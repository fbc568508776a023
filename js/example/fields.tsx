import type { Labels } from "../dashboard/labels.js";

export interface Field {
  name: string;
  /** The element's id, where another form has a field of this name. */
  id?: string;
  label: string;
  /** What each value is called. */
  choices?: [value: string, words: string][];
  hint?: string;
  multiline?: boolean;
}

export type Values = Record<string, string>;

export const labelsOf = (fields: Field[]): Labels => Object.fromEntries(fields.map(({ name, label }) => [name, label]));

interface FieldsProps {
  fields: Field[];
  values: Values;
  onChange(name: string, value: string): void;
}

/** Inputs named as the core's arguments. The core takes text for a number, and "" for an argument left out. */
export function Fields({ fields, values, onChange }: FieldsProps) {
  return (
    <div className="fields">
      {fields.map((field) => (
        <label key={field.name} htmlFor={field.id ?? field.name}>
          {field.label}
          <Control field={field} value={values[field.name] ?? ""} onChange={onChange} />
        </label>
      ))}
    </div>
  );
}

function Control({ field, value, onChange }: { field: Field; value: string } & Pick<FieldsProps, "onChange">) {
  const { name, id = name, choices, hint, multiline } = field;
  const props = {
    id,
    value,
    onChange: (event: { target: { value: string } }) => onChange(name, event.target.value),
  };
  if (multiline) return <textarea {...props} placeholder={hint} rows={3} spellCheck={false} />;
  if (!choices) return <input {...props} placeholder={hint} />;
  return (
    <select {...props}>
      {choices.map(([choice, words]) => (
        <option key={choice} value={choice}>
          {words}
        </option>
      ))}
    </select>
  );
}
