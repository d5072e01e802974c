// The model that was last picked in this tab. New conversations start with it, and otherwise with that of the settings.
const KEY = "chat-model";

export const tabModel = () => sessionStorage.getItem(KEY);
export const setTabModel = (spec: string) => sessionStorage.setItem(KEY, spec);
export const forgetTabModel = () => sessionStorage.removeItem(KEY);
