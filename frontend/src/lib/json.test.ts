import { expect, test } from "vitest";

import { parseJson } from "./json";

test("integers beyond 2^53 stay exact, and nothing else changes", () => {
  const text =
    '{"id":9007199254740993,"ids":[-9223372036854775808, 9007199254740991],"x":1.5e20,"t":":12345678901234567,"}';
  expect(parseJson(text)).toEqual({
    id: 9007199254740993n,
    ids: [-(2n ** 63n), 2 ** 53 - 1],
    x: 1.5e20,
    t: ":12345678901234567,",
  });
});
