import path from "node:path";

import { writeBundle } from "../bundle/bundle";

// GraphiQL's style sheet embeds two fonts that belong to no package.
await writeBundle("playground", [path.join(import.meta.dirname, "font-licences.txt")]);
