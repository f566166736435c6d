/** A field's name. It takes effect on Enter or on leaving, so that later stages are renamed once. */
import { Autocomplete, type AutocompleteProps } from "@mantine/core";
import { useState } from "react";

interface Props extends Omit<AutocompleteProps, "onChange" | "value"> {
  value: string | undefined;
  onChange: (name: string) => void;
}

export function NameInput({ value = "", onChange, ...rest }: Props) {
  const [typed, setTyped] = useState<string | null>(null);
  function commit(name = typed) {
    if (name !== null && name.trim() !== value) onChange(name.trim());
    setTyped(null);
  }
  return (
    <Autocomplete
      value={typed ?? value}
      onChange={setTyped}
      onOptionSubmit={commit}
      onBlur={() => commit()}
      onKeyDown={(event) => event.key === "Enter" && commit()}
      maxLength={200}
      {...rest}
    />
  );
}
