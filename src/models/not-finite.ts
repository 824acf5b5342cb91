import { DivergenceError } from "../core/errors.js";

export function notFinite(): DivergenceError {
  return new DivergenceError("The model's scores are not finite numbers. Train it again with a lower --rate.");
}
