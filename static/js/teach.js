/** The teacher's page: a list of classes, or one class. */
import { classesView, loadClasses } from "./classroom/classes.js";
import { fault, sentence } from "./classroom/forms.js";
import { roomView } from "./classroom/room.js";
import { classId, classPath, watchWall } from "./classroom/wall.js";
import { reloadOnNewFragment, takeFromFragment } from "./common/address.js";
import { show } from "./common/dom.js";
import { asJson, call } from "./common/http.js";
import { toastView } from "./common/toast.js";

const key = takeFromFragment("key");
reloadOnNewFragment();
show("toast", toastView);

try {
  if (key) await call(`${classId ? classPath : "api/teacher"}/sign-in`, asJson({ key }));
} catch (error) {
  fault.value = sentence(error);
}

if (classId) watchWall();
else await loadClasses();
show("desk", classId ? roomView : classesView);
