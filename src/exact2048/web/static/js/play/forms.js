// What the forms of the Play view share.

/** Run `action` when `form` is sent, one at a time so that a double click acts once, and show any refusal in `problem`. */
export function onSubmit(form, problem, action) {
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (form.ariaBusy === "true" || !form.closest("dialog").open) return;
    form.ariaBusy = true;
    problem.textContent = "";
    try {
      await action();
    } catch (error) {
      problem.textContent = error.message;
    } finally {
      form.ariaBusy = null;
    }
  });
}
