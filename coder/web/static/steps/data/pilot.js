import { remembered } from "../../core/remembered.js";

/** The pilot file on which this tab tries the plan. Registering requires that the plan works on it. */
export const trying = remembered("data", { pilot: "" });
