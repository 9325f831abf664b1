// What a front end would write with the generated types. Each expected error shows
// that a type is as narrow as it should be.
import type { components, paths } from "./api.js";

type Schemas = components["schemas"];
type Calculate = paths["/calculator/calculate"]["post"];
type Order = Calculate["requestBody"]["content"]["application/json"];

export const order: Order = { users: 12, monthlyPrice: 1500, months: 6 };
export const edit: Schemas["calculator.edit-plan.Input"] = { name: "Team", monthlyPrice: null };

// @ts-expect-error Every key is required.
export const partial: Order = { users: 12 };

// @ts-expect-error A number is not text.
export const text: Order = { ...order, users: "12" };

export function total(answer: Calculate["responses"][200]["content"]["application/json"]): number {
  return answer.data.output.total;
}

export function faultyPaths(refusal: Calculate["responses"][400]["content"]["application/json"]): string[] {
  return refusal.faults?.map((fault) => fault.path) ?? [];
}

// @ts-expect-error There is no such code.
export const code: Schemas["Refusal"]["code"] = "OTHER";
