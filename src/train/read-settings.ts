import { InputError, OptionError } from "../core/errors.js";
import type { Source } from "../core/io.js";
import type { Platform } from "../core/platform.js";
import { checkSettings, type Settings } from "../models/settings.js";
