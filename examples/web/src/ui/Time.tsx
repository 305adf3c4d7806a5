const clock = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });
const calendar = new Intl.DateTimeFormat(undefined, { dateStyle: "medium" });

const format = (date: Date) => (date.toDateString() === new Date().toDateString() ? clock : calendar).format(date);

export function Time({ at }: { at: string }) {
  return <time dateTime={at}>{format(new Date(at))}</time>;
}
