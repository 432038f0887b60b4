export const Facts = ({ facts }: { facts: Record<string, string> }) => (
  <dl class="facts figure">
    {Object.entries(facts).map(([name, value]) => (
      <div key={name}>
        <dt>{name}</dt>
        <dd>{value}</dd>
      </div>
    ))}
  </dl>
);

/** A name and some figures on each row. With no rows there is no table. */
export const Table = ({ heading, rows }: { heading: string[]; rows: (string | number)[][] }) =>
  rows.length === 0 ? null : (
    <table class="table figure">
      <thead>
        <tr>
          {heading.map((name) => (
            <th key={name}>{name}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row, index) => (
          <tr key={index}>
            {row.map((cell, column) => (
              <td key={column}>{cell}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
