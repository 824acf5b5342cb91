const PLACES = { Oslo: [44, 36], Norway: [92, 146], Sweden: [226, 36], Europe: [296, 146] };
type Entity = keyof typeof PLACES;

const FACTS: [Entity, string, Entity, isMissing?: boolean][] = [
  ["Oslo", "city in", "Norway"],
  ["Norway", "borders", "Sweden"],
  ["Sweden", "continent", "Europe"],
  ["Norway", "continent?", "Europe", true],
];

/** A drawing of three facts, and a fourth that they suggest. */
export function Emblem() {
  return (
    <svg
      class="emblem"
      viewBox="0 12 346 158"
      role="img"
      aria-label="Norway borders Sweden, and Sweden is in Europe. Is Norway in Europe?"
    >
      {FACTS.map(([head, relation, tail, isMissing]) => {
        const [[x1, y1], [x2, y2]] = [PLACES[head], PLACES[tail]];
        return (
          <g class={isMissing ? "link missing" : "link"}>
            <line {...{ x1, y1, x2, y2 }} />
            <text x={(x1 + x2) / 2} y={(y1 + y2) / 2 - (isMissing ? 13 : 0)}>
              {relation}
            </text>
          </g>
        );
      })}
      {Object.entries(PLACES).map(([entity, [x, y]]) => (
        <g>
          <rect x={x - 40} y={y - 16} width="80" height="32" rx="16" />
          <text {...{ x, y }}>{entity}</text>
        </g>
      ))}
    </svg>
  );
}
