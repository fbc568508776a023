export function Legend({ keys }: { keys: Record<string, string> }) {
  return (
    <ul className="legend" aria-hidden="true">
      {Object.entries(keys).map(([kind, text]) => (
        <li key={kind} data-key={kind}>
          {text}
        </li>
      ))}
    </ul>
  );
}
