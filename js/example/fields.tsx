export interface Field {
  name: string;
  label: string;
  choices?: string[];
  hint?: string;
}

export type Values = Record<string, string>;

/** Inputs named as the core's arguments. The core takes text for a number, and "" for an argument left out. */
export function Fields({
  fields,
  values,
  onChange,
}: {
  fields: Field[];
  values: Values;
  onChange(values: Values): void;
}) {
  return (
    <div className="fields">
      {fields.map(({ name, label, choices, hint }) => {
        const props = {
          id: name,
          value: values[name] ?? "",
          onChange: (event: { target: { value: string } }) => onChange({ ...values, [name]: event.target.value }),
        };
        return (
          <label key={name} htmlFor={name}>
            {label}
            {choices ? (
              <select {...props}>
                {choices.map((choice) => (
                  <option key={choice} value={choice}>
                    {choice || "automatic"}
                  </option>
                ))}
              </select>
            ) : (
              <input {...props} placeholder={hint} />
            )}
          </label>
        );
      })}
    </div>
  );
}
