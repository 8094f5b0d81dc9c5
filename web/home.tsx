import { api } from "./api.ts";
import { AskForm } from "./ask/form.tsx";
import { History } from "./history.tsx";
import { Problem } from "./problem.tsx";
import { useTexts } from "./texts.ts";
import { useLoaded } from "./work.ts";

export function Home() {
  const { texts } = useTexts();
  const { value: offer, error } = useLoaded(api.offer);
  return (
    <>
      <header class="welcome">
        <h1>{texts.title}</h1>
        <p>{texts.lead}</p>
      </header>
      <Problem error={error} />
      {offer && (
        <>
          <AskForm offer={offer} />
          <History />
        </>
      )}
    </>
  );
}
