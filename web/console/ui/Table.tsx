import type { ReactNode } from "react";

interface Props<Row> {
  label: string;
  rows: Row[];
  /** Each column's cell, by its heading. */
  columns: Record<string, (row: Row) => ReactNode>;
  action?: (row: Row) => ReactNode;
}

/** On a narrow screen each row becomes a block, whose cells show `data-label` in place of the headings. */
export function Table<Row extends { id: string }>({ label, rows, columns, action }: Props<Row>) {
  return (
    <table className="rows" aria-label={label}>
      <thead>
        <tr>
          {Object.keys(columns).map((heading) => <th key={heading} scope="col">{heading}</th>)}
          {action && <th scope="col"><span className="hidden">Action</span></th>}
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <tr key={row.id}>
            {Object.entries(columns).map(([heading, cell]) => <td key={heading} data-label={heading}><div>{cell(row)}</div></td>)}
            {action && <td className="action">{action(row)}</td>}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
