/** Reads the server's JSON without rounding its 64-bit integers. */
import { isInteger, parse } from "lossless-json";

const LONG_INTEGER = /[:,[]\s*-?\d{16,}\s*[,}\]]/;

function exactNumber(text: string): number | bigint {
  const value = Number(text);
  return isInteger(text) && !Number.isSafeInteger(value) ? BigInt(text) : value;
}

/** As `JSON.parse`, but an integer beyond 2^53 becomes a bigint. The slower parser runs only where one may occur. */
export function parseJson(text: string): unknown {
  return LONG_INTEGER.test(text) ? parse(text, null, exactNumber) : JSON.parse(text);
}
