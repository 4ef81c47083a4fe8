/** A failure whose message can be shown as it is. `status` is HTTP's, or 0 if nothing answered. */
export class Refusal extends Error {
  constructor(status, details) {
    super(details.message);
    this.status = status;
    this.details = details;
  }
}
