export const Problem = ({ text }: { text: string | false | undefined }) =>
  text && (
    <p className="problem" role="alert">
      {text}
    </p>
  )
