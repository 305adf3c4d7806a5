interface Props<Value> {
  labels: Record<Value & string, string>;
  value: Value;
  onChange: (value: Value) => void;
}

export function Tabs<Value extends string>({ labels, value, onChange }: Props<Value>) {
  return (
    <div className="tabs" role="tablist">
      {(Object.keys(labels) as Value[]).map((each) => (
        <button key={each} role="tab" aria-selected={each === value} onClick={() => onChange(each)}>{labels[each]}</button>
      ))}
    </div>
  );
}
