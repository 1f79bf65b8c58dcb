// Who "I" is, and the secrets that this tab signs in with.

import { keepSecrets, secrets } from "./api.js";
import { $, fill } from "./dom.js";
import { onChange, state, update } from "./state.js";

const form = $("identity-form");

export function openIdentity(field) {
  for (const [name, value] of Object.entries({ ...secrets(), me: state.me })) form.elements[name].value = value;
  $("identity").showModal();
  form.elements[field].focus();
}

export function setUpIdentity(signedIn) {
  const label = () => fill($("me").lastChild, state.me ? `I am ${state.me}` : "Who am I?");
  onChange(label);
  label();
  $("me").onclick = () => openIdentity("me");
  form.onsubmit = (event) => {
    event.preventDefault();
    const { me, ...given } = Object.fromEntries(new FormData(form));
    keepSecrets({ ...given, token: given.token.trim() });
    $("identity").close();
    update({ me: me.trim() });
    signedIn();
  };
}
