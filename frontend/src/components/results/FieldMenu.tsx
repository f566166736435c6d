/** The menu that a header or a cell opens. */
import { Menu, Portal } from "@mantine/core";
import type { Icon } from "@tabler/icons-react";
import { Fragment } from "react";

export interface Action {
  label: string;
  icon: Icon;
  run: () => void;
}

export interface OpenMenu {
  anchor: HTMLElement;
  box: DOMRect;
  title: string;
  sections: Action[][];
}

// Not keydown, or the Enter that opens it would close it.
const OUTSIDE = ["mousedown", "touchstart"];

export function FieldMenu({ menu, onClose }: { menu: OpenMenu; onClose: () => void }) {
  const { left, top, width, height } = menu.box;
  return (
    <Portal>
      <Menu
        opened
        onClose={onClose}
        position="bottom-start"
        offset={2}
        shadow="md"
        returnFocus={false}
        clickOutsideEvents={OUTSIDE}
      >
        <Menu.Target>
          <div style={{ position: "fixed", left, top, width, height, pointerEvents: "none" }} />
        </Menu.Target>
        <Menu.Dropdown miw={200} maw={360} onKeyDown={(event) => event.key === "Escape" && menu.anchor.focus()}>
          <Menu.Label style={{ overflowWrap: "anywhere" }}>{menu.title}</Menu.Label>
          {menu.sections
            .filter((section) => section.length > 0)
            .map((section, index) => (
              <Fragment key={index}>
                {index > 0 && <Menu.Divider />}
                {section.map(({ label, icon: Icon, run }) => (
                  <Menu.Item key={label} leftSection={<Icon size={16} stroke={1.75} />} onClick={run}>
                    {label}
                  </Menu.Item>
                ))}
              </Fragment>
            ))}
        </Menu.Dropdown>
      </Menu>
    </Portal>
  );
}
