import * as errors from "./errors.js";

/** An error that was thrown on another thread or machine, made again. Undefined where it is none of kbvec's. */
export function errorNamed(name: string, message: string): errors.KbvecError | undefined {
  const Class = new Map(Object.entries(errors)).get(name);
  return Class && Object.assign(Reflect.construct(Error, [message], Class) as errors.KbvecError, { name });
}
