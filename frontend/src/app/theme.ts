// One type scale, one accent colour, and the defaults that make the controls agree.
import { alpha, createTheme, type CSSVariablesResolver } from "@mantine/core";

const FONT = '"Inter Variable", system-ui, sans-serif';

export const theme = createTheme({
  primaryColor: "indigo",
  primaryShade: { light: 7, dark: 7 },
  black: "#1a1d24",
  colors: {
    dark: [
      "#e3e5ea",
      "#bfc3cc",
      "#9a9fab",
      "#6b7180",
      "#363a45",
      "#2b2f38",
      "#23262e",
      "#1b1d23",
      "#14161a",
      "#0e0f12",
    ],
  },
  fontFamily: FONT,
  fontSizes: { xs: "0.75rem", sm: "0.875rem", md: "1rem", lg: "1.125rem", xl: "1.375rem" },
  headings: {
    fontFamily: FONT,
    fontWeight: "600",
    sizes: { h1: { fontSize: "1.375rem" }, h2: { fontSize: "1rem" }, h3: { fontSize: "0.875rem" } },
  },
  defaultRadius: "md",
  radius: { md: "0.4375rem" },
  cursorType: "pointer",
  respectReducedMotion: true,
  components: {
    ActionIcon: { defaultProps: { variant: "subtle", color: "gray" } },
    Anchor: { defaultProps: { size: "sm" } },
    Badge: { defaultProps: { variant: "light", radius: "sm", tt: "none", fw: 500, fz: "xs" } },
    Button: { defaultProps: { fw: 500 } },
    Combobox: { defaultProps: { shadow: "md" } },
    InputWrapper: { defaultProps: { inputWrapperOrder: ["label", "input", "description", "error"] } },
    // A menu that fades out could still take a click that is meant for the next one.
    Menu: { defaultProps: { shadow: "md", transitionProps: { duration: 0 } } },
    Modal: {
      defaultProps: {
        centered: true,
        padding: "lg",
        overlayProps: { backgroundOpacity: 0.35 },
        closeButtonProps: { "aria-label": "Close" },
      },
      styles: { title: { fontWeight: 600, fontSize: "1rem" } },
    },
    Select: { defaultProps: { allowDeselect: false, checkIconPosition: "right" } },
    Text: { defaultProps: { size: "sm" } },
    Tooltip: { defaultProps: { openDelay: 300, fz: "xs" } },
  },
});

/** `--osa-canvas` lies behind the cards, and `--osa-line` divides things. */
export const variables: CSSVariablesResolver = ({ colors }) => ({
  variables: {},
  light: {
    "--osa-canvas": "#f7f8fa",
    "--osa-line": "#e4e7ec",
    "--mantine-color-dimmed": "#646c7a",
    "--mantine-color-placeholder": "#8a919e",
    "--mantine-color-error": colors.red[8],
  },
  dark: {
    "--osa-canvas": colors.dark[8],
    "--osa-line": colors.dark[5],
    "--mantine-color-error": colors.red[4],
    // Mantine's own tints are darker than the page.
    ...Object.fromEntries(
      (["gray", "indigo", "orange", "red", "teal"] as const).flatMap((name) => [
        [`--mantine-color-${name}-light`, alpha(colors[name][6], 0.2)],
        [`--mantine-color-${name}-light-hover`, alpha(colors[name][6], 0.28)],
        [`--mantine-color-${name}-light-color`, colors[name][3]],
      ]),
    ),
  },
});
